package io.berth.verticles.notifier;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Logs a first warning at once, and then one line in each interval, which counts those it stands for. Thread-safe. */
final class ThrottledWarnings {
    private final Consumer<String> log;
    private final Executor afterInterval;
    private boolean holdingBack;
    private long held;
    private String latest = "";

    ThrottledWarnings(Consumer<String> log, Duration interval) {
        this(log, CompletableFuture.delayedExecutor(interval.toMillis(), MILLISECONDS));
    }

    ThrottledWarnings(Consumer<String> log, Executor afterInterval) {
        this.log = log;
        this.afterInterval = afterInterval;
    }

    synchronized void warn(String warning) {
        latest = warning;
        held++;
        if (!holdingBack) {
            beginInterval();
        }
    }

    /** Logs what is held back. */
    synchronized void flush() {
        if (held > 0) {
            log.accept(held == 1 ? latest : latest + " (and " + (held - 1) + " more like it)");
            held = 0;
        }
    }

    private synchronized void beginInterval() {
        holdingBack = held > 0;
        if (holdingBack) {
            flush();
            afterInterval.execute(this::beginInterval);
        }
    }
}
