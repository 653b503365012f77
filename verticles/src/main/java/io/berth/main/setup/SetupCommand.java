package io.berth.main.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import io.berth.cli.commands.UsageException;
import io.berth.cli.output.Terminal;
import io.berth.cluster.Invite;
import io.berth.cluster.KeyFiles;
import io.berth.cluster.Location;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.HostPort;
import io.berth.config.Membership;
import io.berth.config.Port;
import io.berth.config.Ports;
import io.berth.config.PrivateFiles;
import io.berth.config.Role;
import io.berth.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        description = {
            "Set this machine up as the first of a cluster, or join it to one.",
            "It asks about whatever the options leave open, and keeps the configuration's other settings. One machine alone needs no setup."
        },
        footer = {
            "  berth setup                      # the first machine",
            "  berth setup --join invite.txt    # each further one",
            "  berth setup --non-interactive --master-addr gpu-1,gpu-2,gpu-3"
        })
public final class SetupCommand implements BerthCommand {
    @Option(
            names = "--join",
            paramLabel = "FILE|-",
            description = "The line from `berth nodes invite`. Nothing is asked then.")
    @Nullable
    String join;

    @Option(
            names = "--import",
            paramLabel = "FILE",
            description = "Gorque's gorque.json: its hosts become an SSH pool, and its user limits are kept.")
    @Nullable
    String gorqueFile;

    @Option(names = "--non-interactive", description = "Ask nothing, and take the defaults.")
    boolean scripted;

    @Option(names = "--role", paramLabel = "ROLE", description = "master, worker or both.")
    @Nullable
    String role;

    @Option(names = "--node-name", paramLabel = "NAME", description = "Default: the host name.")
    @Nullable
    String nodeName;

    @Option(
            names = "--master-addr",
            paramLabel = "HOST[:PORT],...",
            description = "The 1, 3 or 5 masters, with their gossip ports.")
    @Nullable
    String masters;

    @Option(
            names = "--bind-addr",
            paramLabel = "IP",
            description = "Where to listen. Default: the address that reaches the masters.")
    @Nullable
    String bindAddress;

    @Option(
            names = "--advertise-addr",
            paramLabel = "HOST",
            description = "If others know this machine by another address.")
    @Nullable
    String advertiseAddress;

    @Option(names = "--gossip-port", paramLabel = "PORT", description = "Default 7946.")
    @Nullable
    String gossipPort;

    @Option(
            names = {"--bus-port", "--zmq-port"},
            paramLabel = "PORT",
            description = "Default 5555.")
    @Nullable
    String busPort;

    @Option(names = "--grpc-port", paramLabel = "PORT", description = "Default 50051.")
    @Nullable
    String grpcPort;

    @Option(names = "--metrics-port", paramLabel = "PORT", description = "Default 9090.")
    @Nullable
    String metricsPort;

    @Option(
            names = "--new-authority",
            description =
                    "Alone, on a stopped master: replace the cluster's certificate authority, which shuts out every other node until it joins again.")
    boolean newAuthority;

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public int run(Invocation invocation) {
        return newAuthority ? replaceAuthority(invocation) : configure(invocation);
    }

    private int replaceAuthority(Invocation invocation) {
        if (Objects.requireNonNull(spec).commandLine().getParseResult().matchedOptionsSet().stream()
                        .filter(option -> !option.inherited())
                        .count()
                > 1) {
            throw new UsageException("--new-authority takes no other option.");
        }
        Enrolment.replaceAuthority(invocation.home());
        invocation
                .terminal()
                .say(
                        "this master has a new authority. Give each other node a new `berth nodes invite`; it keeps its jobs when it joins. Users need new tokens to log in.");
        return OK;
    }

    private int configure(Invocation invocation) {
        Home home = invocation.home();
        Terminal terminal = invocation.terminal();
        Optional<Invite> invite = Optional.ofNullable(join).map(Enrolment::read);
        Questions questions = new Questions(terminal, !scripted && invite.isEmpty());
        invocation.adoptTaschSettings();
        Draft draft = Draft.of(invocation.config().orElse(home.configFile()));
        Optional<GorqueImport> gorque = Optional.ofNullable(gorqueFile)
                .map(file -> new GorqueImport(file, invocation.caller().directory()));
        if (gorque.isPresent()) {
            draft = gorque.get().addTo(draft);
        }
        int mastersBefore = draft.settings().membership().masterCount();
        draft = askAddresses(askPorts(askIdentity(draft, questions, invite), questions, invite), questions, invite);
        Settings settings = draft.settings();
        Location.find(settings.membership(), settings.ports().gossip().number());

        home.create();
        invite.flatMap(accepted -> Enrolment.enrol(home, accepted))
                .ifPresent(archive -> terminal.say("this home's earlier jobs, logs and keys were moved to " + archive));
        boolean grows =
                invite.isEmpty() && mastersBefore == 1 && settings.membership().masterCount() > 1;
        KeyFiles keys = new KeyFiles(home.keys());
        if (grows && keys.holdsAuthorityKey() && !Files.exists(home.database())) {
            // Its database was removed since it ran alone, and some master has to make the first.
            keys.markFounding();
        }
        save(draft, home);
        terminal.print(Summary.of(settings, draft.file()).stripTrailing());
        gorque.ifPresent(imported -> imported.notes().forEach(terminal::say));
        terminal.say(Summary.nextStep(settings, home, invite.isPresent()));
        return OK;
    }

    private Draft askIdentity(Draft draft, Questions questions, Optional<Invite> invite) {
        Role usual =
                invite.map(Invite::role).orElse(draft.settings().membership().role());
        Draft cast = questions.ask(
                "Role: master, worker or both", role, usual.toString(), answer -> draft.with("role", answer));
        if (cast.settings().membership().role().isMaster() && !usual.isMaster() && invite.isPresent()) {
            throw new ConfigException(
                    "The invite is a worker's, which does not make a master. Get one with `berth nodes invite --role master`.");
        }
        return questions.ask(
                "Node name", nodeName, cast.settings().nodeName(), answer -> cast.with("node_name", answer));
    }

    private Draft askPorts(Draft draft, Questions questions, Optional<Invite> invite) {
        Ports ports = draft.settings().ports();
        Port gossip = invite.filter(any -> draft.settings().membership().role().isMaster())
                .flatMap(accepted -> Location.listedPort(accepted.masters()))
                .map(listed -> new Port(ports.gossip().key(), listed, true))
                .orElse(ports.gossip());
        return draft.withPorts(
                askPort(questions, "Gossip port", gossipPort, gossip),
                askPort(questions, "Event bus port", busPort, ports.bus()),
                askPort(questions, "gRPC port", grpcPort, ports.grpc()),
                askPort(questions, "HTTP port", metricsPort, ports.metrics()));
    }

    private static String askPort(Questions questions, String question, @Nullable String given, Port port) {
        return questions.ask(question, given, Integer.toString(port.number()), Draft::checkPort);
    }

    private Draft askAddresses(Draft draft, Questions questions, Optional<Invite> invite) {
        Membership before = draft.settings().membership();
        String usual = usualMasters(invite.map(Invite::masters).orElse(before.masters()), before);
        Draft listed = questions.ask("Master address, or 3 or 5 with commas between", masters, usual, answer -> {
            if (answer.isBlank()) {
                throw new ConfigException(
                        "A worker needs its master's address. Give --master-addr, or --join with an invite.");
            }
            return draft.with("master_addr", answer);
        });
        Draft bound = questions.ask(
                "Listen on", bindAddress, usualBind(listed.settings()), answer -> listed.with("bind_addr", answer));
        return advertiseAddress == null ? bound : bound.with("advertise_addr", advertiseAddress);
    }

    private String usualMasters(List<HostPort> known, Membership before) {
        if (!known.isEmpty() || !before.role().isMaster()) {
            return Joiner.on(',').join(known);
        }
        return Optional.ofNullable(bindAddress)
                .or(() -> Optional.of(before.bindAddress()).filter(chosen -> !chosen.equals(Membership.LOOPBACK)))
                .filter(address -> !address.equals("0.0.0.0") && !address.equals("::"))
                .or(Location::firstNetworkAddress)
                .orElse(Membership.LOOPBACK);
    }

    /** An address that was chosen is kept, unless the masters cannot be reached from it. A master listens where it is listed. */
    private static String usualBind(Settings settings) {
        Membership membership = settings.membership();
        if (!membership.bindAddress().equals(Membership.LOOPBACK)
                && membership.masterOutOfReach().isEmpty()) {
            return membership.bindAddress();
        }
        Optional<String> listed = membership.role().isMaster()
                ? Location.listedAddress(
                        membership.masters(), settings.ports().gossip().number())
                : Optional.empty();
        return listed.or(() -> Location.towards(membership.masters()))
                .or(Location::firstNetworkAddress)
                .orElse(membership.bindAddress());
    }

    private static void save(Draft draft, Home home) {
        Path file = draft.file().toAbsolutePath();
        try {
            if (Files.exists(file) || home.isSystem()) {
                // In place, which keeps its mode, its owner and any link to it.
                Files.writeString(file, draft.text());
            } else {
                PrivateFiles.createDirectory(Objects.requireNonNull(file.getParent()));
                PrivateFiles.writeAtomically(file, draft.text().getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw ConfigException.cannot("write " + file, e, "Check its permissions.");
        }
    }
}
