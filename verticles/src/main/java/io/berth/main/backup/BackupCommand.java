package io.berth.main.backup;

import io.berth.cli.client.LeadersBatch;
import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import io.berth.cli.output.Fields;
import io.berth.cli.output.Json;
import io.berth.cli.output.Terminal;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.Patience;
import io.berth.config.Settings;
import io.berth.runner.accounts.AccountSupervisors;
import io.berth.store.DatabaseFile;
import io.berth.store.Snapshot;
import io.berth.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.OptionalLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Save the cluster's jobs, keys and settings to a file, while it runs.",
            "Run it on any master, which need not be running. The file is a secret: whoever has it controls the cluster."
        },
        footer = {
            "  berth backup berth-$(date +%%F).zip",
            "  berth backup --no-logs --force /mnt/safe/berth.zip    # as from cron"
        })
public final class BackupCommand implements BerthCommand {
    /** Longer than an election. */
    private static final Duration LEADER_PATIENCE = Duration.ofSeconds(20);

    private static final Duration CATCH_UP_PATIENCE = Duration.ofSeconds(30);

    @Parameters(paramLabel = "FILE", description = "The zip file to write.")
    Path file = Path.of("");

    @Option(
            names = "--no-logs",
            description = "Leave out the jobs' logs on this node. Their last 2 KiB are kept anyway.")
    boolean withoutLogs;

    @Option(names = "--force", description = "Replace FILE if it exists, once the new backup is whole.")
    boolean force;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public int run(Invocation invocation) {
        Home home = invocation.home();
        if (invocation.node().belongsToAnother()) {
            throw new ConfigException(home + " belongs to another account. Run `berth backup` as that account.");
        }
        Settings settings = Settings.load(
                        home, invocation.config(), invocation.caller().environment())
                .settings();
        requireMaster(invocation, settings);
        Path target = file.toAbsolutePath();
        Backup.Result result;
        try {
            result = new Backup(home, invocation.config().orElse(home.configFile()), settings, !withoutLogs)
                    .write(
                            target,
                            force,
                            Instant.now().truncatedTo(ChronoUnit.SECONDS),
                            database -> settings.membership().masterCount() == 1 || catchUp(invocation, database));
        } catch (StoreException failure) {
            throw new ConfigException(String.valueOf(failure.getMessage()), failure);
        }
        report(invocation.terminal(), target, result);
        mentionOtherAccounts(invocation);
        return OK;
    }

    private static void requireMaster(Invocation invocation, Settings settings) {
        if (!settings.membership().role().isMaster()) {
            throw new ConfigException(
                    "This node is a worker, and only a master has the cluster's jobs. Run `berth backup` on "
                            + settings.membership().masters().stream()
                                    .findFirst()
                                    .map(master -> "one, such as " + master.host())
                                    .orElse("one")
                            + ".");
        }
        if (!Files.exists(invocation.home().database())) {
            throw new ConfigException(
                    invocation
                            .login()
                            .map(
                                    login -> "This machine is only logged in to " + login
                                            + ", and has none of the cluster's files. Run `berth backup` on a master, as the account that runs it.")
                            .orElse(
                                    "No master has run in " + invocation.home()
                                            + ", so there is nothing to save. Run this on a master, as the account that runs it, or set BERTH_HOME."));
        }
    }

    /** One master of several may lack what a majority of the others has acknowledged. False if nobody can tell. */
    private static boolean catchUp(Invocation invocation, DatabaseFile database) {
        if (!invocation.node().isRunning()) {
            return false;
        }
        invocation.node().awaitReady();
        OptionalLong committed = LeadersBatch.ask(invocation.node(), LEADER_PATIENCE);
        if (committed.isPresent()
                && !Patience.await(() -> Snapshot.appliedBatch(database) >= committed.getAsLong(), CATCH_UP_PATIENCE)) {
            throw new ConfigException(
                    "This master's disk is behind the leader's, and did not catch up in time. Run this on the leader, which `berth nodes` names.");
        }
        return committed.isPresent();
    }

    private void report(Terminal terminal, Path target, Backup.Result result) {
        if (json) {
            Json.print(
                    terminal,
                    out -> Summary.write(out.beginObject(), result.manifest(), result.contents())
                            .field("file", target.toString())
                            .field("bytes", result.bytes())
                            .field("logs", !withoutLogs)
                            .endObject());
        } else {
            Fields fields = new Fields(terminal).add("Saved", target + " (" + Summary.size(result.bytes()) + ")");
            Summary.add(fields, result.contents())
                    .add(
                            "Logs",
                            withoutLogs
                                    ? "only their ends"
                                    : "those on " + result.manifest().node())
                    .print();
        }
        if (!result.manifest().current()) {
            terminal.say(
                    "warning: no leader could say whether this master's disk is up to date, so the backup may lack what the other masters have acknowledged.");
        }
    }

    private void mentionOtherAccounts(Invocation invocation) {
        try {
            AccountSupervisors.directoryOf(invocation.home().directory())
                    .filter(accounts -> !withoutLogs)
                    .ifPresent(accounts -> invocation
                            .terminal()
                            .say("of other accounts' logs, in " + accounts + ", only the ends were saved"));
        } catch (IOException failure) {
            throw ConfigException.cannot("read " + invocation.home(), failure, "Check its permissions.");
        }
    }
}
