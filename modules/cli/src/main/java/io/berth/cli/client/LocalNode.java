package io.berth.cli.client;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.config.Durations;
import io.berth.config.Endpoint;
import io.berth.config.Home;
import io.berth.config.NodeLock;
import io.berth.config.Patience;
import io.berth.config.PeerSocket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * The node that lives in a home, as its files show it, or its socket if the home is root's. Nothing is remembered between calls: ports can change at a
 * restart, and a dead node's port may by now be another person's, who must never get the token.
 */
public final class LocalNode {

    static final Duration START_PATIENCE = Duration.ofSeconds(60);
    static final Duration LOOK_INTERVAL = Duration.ofMillis(25);

    /** Linux counts a process's start from the time of the boot, which it rounds down to a second. */
    private static final Duration START_TIME_ERROR = Duration.ofSeconds(1);

    private final Home home;
    private final Map<String, String> environment;

    public LocalNode(Home home, Map<String, String> environment) {
        this.home = home;
        this.environment = environment;
    }

    /** Whether the home is another account's, so that its node can be neither started nor found by its files. */
    public boolean belongsToAnother() {
        return belongsToAnother(home);
    }

    static boolean belongsToAnother(Home home) {
        return !Files.notExists(home.tokenFile())
                && !Files.isReadable(home.tokenFile())
                && !Files.isWritable(home.directory());
    }

    /** True from the moment that it begins to start until it has stopped. */
    public boolean isRunning() {
        return belongsToAnother() ? greeting().isPresent() : NodeLock.isHeld(home);
    }

    public Optional<Endpoint> endpoint() {
        if (belongsToAnother()) {
            return greeting().flatMap(PeerSocket.Greeting::endpoint);
        }
        return isRunning() ? Endpoint.read(home) : Optional.empty();
    }

    /** Whether one runs whose process is older than the file's last change. A pipe has no such time. */
    public boolean startedBeforeChangeOf(Path file) {
        Instant time =
                Instant.ofEpochMilli(file.toFile().isFile() ? file.toFile().lastModified() : 0);
        return endpoint()
                .flatMap(endpoint -> ProcessHandle.of(endpoint.pid()))
                .flatMap(process -> process.info().startInstant())
                .filter(start -> start.plus(START_TIME_ERROR).isBefore(time))
                .isPresent();
    }

    /** Waits for a node that is starting, and refuses at once if there is none. */
    public Endpoint awaitReady() {
        Patience patience = Patience.of(START_PATIENCE);
        do {
            Optional<Endpoint> endpoint = endpoint();
            if (endpoint.isPresent()) {
                return endpoint.get();
            }
        } while (isRunning() && patience.pause(LOOK_INTERVAL));
        throw isRunning() ? slowStart() : notRunning();
    }

    /** False if it is still there after that long. A successor, as a service manager starts, counts as gone. */
    public boolean awaitStopped(Endpoint stopping, Duration limit) {
        return Patience.await(() -> !isRunning() || endpoint().orElse(stopping).pid() != stopping.pid(), limit);
    }

    Destination.Target target() {
        Optional<String> given = TokenVariable.in(environment);
        if (!belongsToAnother()) {
            return new Destination.Target(
                    endpoint().orElseThrow(this::notRunning).localApi(),
                    Optional.empty(),
                    () -> given.orElseGet(() ->
                            TokenText.tokenIn(readTokenFile(), home.tokenFile().toString())));
        }
        PeerSocket.Greeting greeting = greeting().orElseThrow(this::notRunning);
        return new Destination.Target(
                greeting.endpoint().orElseThrow(this::notRunning).localApi(),
                Optional.empty(),
                () -> given.orElse(greeting.credential()));
    }

    /** The home that was located; but someone who has chosen, configured and started nothing gets root's, if its node runs. */
    public static Home nearestHome(Home located, Optional<Path> config, Map<String, String> environment) {
        boolean chosen = Home.isNamed(environment) || config.isPresent() || Files.exists(located.configFile());
        if (chosen || new LocalNode(located, environment).isRunning()) {
            return located;
        }
        return Home.usualForRoot().stream()
                .filter(roots -> {
                    LocalNode node = new LocalNode(roots, environment);
                    return node.belongsToAnother() && node.isRunning();
                })
                .findFirst()
                .orElse(located);
    }

    BerthException notRunning() {
        if (belongsToAnother() && !home.isSystem()) {
            return new BerthException(
                    ErrorCode.UNAVAILABLE,
                    home.directory()
                            + " is another account's, and root runs no node there. Ask its owner, or unset BERTH_HOME.");
        }
        String start = home.isSystem()
                ? "An admin can start it: `systemctl enable --now berth`, or else `berth start --detach`."
                : "Start one with `berth start --detach`.";
        return new BerthException(ErrorCode.UNAVAILABLE, "no node is running in " + home.directory() + ". " + start);
    }

    BerthException slowStart() {
        return new BerthException(
                ErrorCode.UNAVAILABLE,
                "the node in " + home.directory() + " is not ready after " + Durations.format(START_PATIENCE)
                        + ". Its log is " + home.daemonLog() + ".");
    }

    private Optional<PeerSocket.Greeting> greeting() {
        try {
            return PeerSocket.ask(PeerSocket.of(home));
        } catch (IOException e) {
            throw new BerthException(
                    ErrorCode.UNAVAILABLE,
                    "no answer from the node in " + home.directory() + " (" + e.getMessage() + ").");
        }
    }

    private String readTokenFile() {
        try {
            return Files.readString(home.tokenFile());
        } catch (IOException e) {
            String problem = e instanceof NoSuchFileException ? " does not exist" : " cannot be read";
            throw new BerthException(
                    ErrorCode.UNAUTHENTICATED,
                    home.tokenFile() + problem + ". Run as the node's owner, or set " + TokenVariable.NAME + ".");
        }
    }
}
