package io.berth.runner.accounts;

import io.berth.api.records.AttemptId;
import io.berth.runner.os.DaemonThreads;
import io.berth.runner.os.Uptime;
import java.util.List;

/**
 * Times the silence of a user's supervisor, and takes ever stronger steps against it. Each account has a thread of its
 * own for that, so that whatever its user makes hang holds up nobody else. The accounts' lock guards it.
 */
final class UserWatch {
    /** Silence is counted in these, so that a pause of the daemon's own is not held against the supervisor. */
    private static final long TICK_MILLIS = 250;

    /** Called under the lock. */
    interface Subject {
        /** Comes first in each tick. Returns false if there is no link any more, which ends the watch. */
        boolean keepUp();

        List<UserAttempt> running();

        void resume();

        void replace(long silentMillis);

        void giveUp();

        /** Root has found no process of it. */
        void onGone(AttemptId id);
    }

    private final Subject subject;
    private final Intervention intervention;
    private final WatchTimes times;
    private final Object lock;
    private boolean watching;
    private long silentMillis;
    private long replaceAtSilentMillis;

    UserWatch(Subject subject, Intervention intervention, WatchTimes times, Object lock) {
        this.subject = subject;
        this.intervention = intervention;
        this.times = times;
        this.lock = lock;
    }

    /** Unless it is under way. */
    void begin() {
        if (!watching) {
            watching = true;
            DaemonThreads.named("user-watch", this::watch).start();
        }
    }

    void onSignOfLife() {
        silentMillis = 0;
        replaceAtSilentMillis = times.replace().toMillis();
    }

    private void watch() {
        try {
            while (true) {
                Thread.sleep(TICK_MILLIS);
                List<Intervention.Order> orders;
                synchronized (lock) {
                    watching = subject.keepUp();
                    if (!watching) {
                        intervention.forget();
                        return;
                    }
                    boolean givenUp = countSilence();
                    orders = Intervention.orders(subject.running(), givenUp, times, Uptime.millis());
                }
                for (AttemptId gone : intervention.carryOut(orders)) {
                    synchronized (lock) {
                        subject.onGone(gone);
                    }
                }
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("Nothing interrupts the watch", e);
        }
    }

    /** Returns whether root must now do the supervisor's work. */
    private boolean countSilence() {
        silentMillis += TICK_MILLIS;
        if (silentMillis >= replaceAtSilentMillis) {
            replaceAtSilentMillis += times.replace().toMillis();
            subject.replace(silentMillis);
        } else if (silentMillis >= times.resume().toMillis()) {
            subject.resume();
        }
        boolean givenUp = silentMillis >= times.takeOver().toMillis();
        if (givenUp) {
            subject.giveUp();
        }
        return givenUp;
    }
}
