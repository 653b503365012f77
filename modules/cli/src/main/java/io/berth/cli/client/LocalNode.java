package io.berth.cli.client;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.config.Durations;
import io.berth.config.Endpoint;
import io.berth.config.Home;
import io.berth.config.NodeLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * The node that lives in a home, as its files show it. Nothing is remembered between calls: ports can change at a
 * restart, and a dead node's port may by now be another person's, who must never get the token.
 */
public final class LocalNode {
    public static final String TOKEN_VARIABLE = "BERTH_TOKEN";

    static final Duration START_PATIENCE = Duration.ofSeconds(60);
    static final Duration LOOK_INTERVAL = Duration.ofMillis(25);

    private final Home home;
    private final Map<String, String> environment;

    public LocalNode(Home home, Map<String, String> environment) {
        this.home = home;
        this.environment = environment;
    }

    /** True from the moment that it begins to start until it has stopped. */
    public boolean isRunning() {
        return NodeLock.isHeld(home);
    }

    public Optional<Endpoint> endpoint() {
        return isRunning() ? Endpoint.read(home) : Optional.empty();
    }

    /** Waits for a node that is starting, and refuses at once if there is none. */
    public Endpoint awaitReady() {
        Deadline deadline = Deadline.after(START_PATIENCE);
        do {
            Optional<Endpoint> endpoint = endpoint();
            if (endpoint.isPresent()) {
                return endpoint.get();
            }
        } while (isRunning() && deadline.pause(LOOK_INTERVAL));
        throw isRunning() ? slowStart() : notRunning();
    }

    /** False if it is still there at the deadline. A successor, as a service manager starts, counts as gone. */
    public boolean awaitStopped(Endpoint stopping, Deadline deadline) {
        while (isRunning() && Endpoint.read(home).orElse(stopping).pid() == stopping.pid()) {
            if (!deadline.pause(LOOK_INTERVAL)) {
                return false;
            }
        }
        return true;
    }

    String token() {
        String given = environment.getOrDefault(TOKEN_VARIABLE, "").strip();
        String token = given.isEmpty() ? readTokenFile() : given;
        if (!token.matches("[!-~]+")) {
            throw new BerthException(
                    ErrorCode.UNAUTHENTICATED,
                    (given.isEmpty() ? home.tokenFile() : TOKEN_VARIABLE)
                            + " does not hold a token, which is one word of ASCII characters.");
        }
        return token;
    }

    BerthException notRunning() {
        String start = home.isSystem()
                ? "An admin can start it with `berth start`."
                : "Start one with `berth start --detach`.";
        return new BerthException(ErrorCode.UNAVAILABLE, "no node is running in " + home.directory() + ". " + start);
    }

    BerthException slowStart() {
        return new BerthException(
                ErrorCode.UNAVAILABLE,
                "the node in " + home.directory() + " is not ready after " + Durations.format(START_PATIENCE)
                        + ". Its log is " + home.daemonLog() + ".");
    }

    private String readTokenFile() {
        try {
            return Files.readString(home.tokenFile()).strip();
        } catch (IOException e) {
            String problem = e instanceof NoSuchFileException ? " does not exist" : " cannot be read";
            throw new BerthException(
                    ErrorCode.UNAUTHENTICATED,
                    home.tokenFile() + problem + ". Run as the node's owner, or set " + TOKEN_VARIABLE + ".");
        }
    }
}
