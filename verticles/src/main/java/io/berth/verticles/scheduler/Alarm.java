package io.berth.verticles.scheduler;

import io.vertx.core.Vertx;
import java.time.Clock;

/** One timer for the core's next deadline. It belongs to the scheduler verticle's event loop. */
final class Alarm {
    private static final long NEVER = Long.MAX_VALUE;

    /** Deadlines are on the wall clock, which timers do not follow through a suspend or a correction. */
    private static final long LONGEST_SLEEP_MS = 60_000;

    private final Vertx vertx;
    private final Clock clock;
    private final Runnable onDue;
    private long time = NEVER;
    private long timer;

    Alarm(Vertx vertx, Clock clock, Runnable onDue) {
        this.vertx = vertx;
        this.clock = clock;
        this.onDue = onDue;
    }

    /** It may ring early, and then must be set again. */
    void set(long newTime) {
        if (newTime == time) {
            return;
        }
        if (time != NEVER) {
            vertx.cancelTimer(timer);
        }
        time = newTime;
        if (time != NEVER) {
            timer = vertx.setTimer(Math.max(1, Math.min(time - clock.millis(), LONGEST_SLEEP_MS)), fired -> {
                time = NEVER;
                onDue.run();
            });
        }
    }

    void clear() {
        set(NEVER);
    }
}
