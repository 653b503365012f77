package io.berth.cluster;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Bounds how many connections may be waiting to prove who they are, and for how long. Safe on any thread. */
final class Handshakes {
    static final int MAX_PENDING = 256;

    /** Its verdict is the reason to drop the connection, or none. The first to be given stands. */
    private static final class Handshake {
        final CompletableFuture<Optional<String>> verdict = new CompletableFuture<>();
    }

    private final Duration timeout;
    private final Set<Handshake> oldestFirst = new LinkedHashSet<>();

    Handshakes(Duration timeout) {
        this.timeout = timeout;
    }

    /** Calls {@code drop} at most once, with a reason, unless the returned action is run first. */
    Runnable begin(Consumer<String> drop) {
        Handshake handshake = new Handshake();
        // The oldest gives way, so that idle strangers cannot keep a member out.
        admit(handshake).ifPresent(oldest -> oldest.verdict.complete(Optional.of("Too many TLS handshakes at once")));
        var unused = handshake
                .verdict
                .completeOnTimeout(
                        Optional.of("The TLS handshake timed out"), timeout.toMillis(), TimeUnit.MILLISECONDS)
                .thenAccept(reason -> {
                    forget(handshake);
                    reason.ifPresent(drop);
                });
        return () -> handshake.verdict.complete(Optional.empty());
    }

    /** Returns the one that has to make room, if any. */
    private synchronized Optional<Handshake> admit(Handshake handshake) {
        oldestFirst.add(handshake);
        return oldestFirst.size() > MAX_PENDING ? oldestFirst.stream().findFirst() : Optional.empty();
    }

    private synchronized void forget(Handshake handshake) {
        oldestFirst.remove(handshake);
    }
}
