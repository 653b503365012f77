package io.berth.verticles.pool;

import io.berth.api.Text;
import io.berth.api.Timestamps;
import io.berth.api.records.PoolFailures;
import io.berth.api.v1.Pool;
import io.berth.api.v1.PoolState;
import java.time.Duration;

/** How a pool answers failure: it waits twice as long each time, and after too many in a row waits to be resumed. */
final class Failures {
    private static final int SUBMISSIONS_TO_PAUSE = 10;
    private static final int PILOTS_TO_PAUSE = 3;
    private static final Duration AFTER_A_SUBMISSION = Duration.ofSeconds(1);
    private static final Duration AFTER_A_PILOT = Duration.ofSeconds(5);
    private static final int LONGEST_ERROR = 2000;

    private final PoolFailures.Builder record;

    Failures(PoolFailures stored) {
        this.record = stored.toBuilder();
    }

    PoolFailures record() {
        return record.build();
    }

    boolean allowStart(long now) {
        return !isPaused() && now >= record.getRetryTime();
    }

    void onSubmitted() {
        record.clearSubmissions();
    }

    /** A pause outlasts it: others failed, and somebody should look. */
    void onJoined() {
        if (!isPaused()) {
            forgive();
        }
    }

    void onSubmissionFailed(String error, long now) {
        record.setSubmissions(record.getSubmissions() + 1);
        backOff(AFTER_A_SUBMISSION, record.getSubmissions(), now);
        note(error, now);
    }

    void onPilotFailed(String error, long now) {
        record.setPilots(record.getPilots() + 1);
        backOff(AFTER_A_PILOT, record.getPilots(), now);
        note(error, now);
    }

    /** Keeps the back-off, but one failure short of a pause. */
    void stopShortOfPausing() {
        record.setSubmissions(Math.min(record.getSubmissions(), SUBMISSIONS_TO_PAUSE - 1))
                .setPilots(Math.min(record.getPilots(), PILOTS_TO_PAUSE - 1));
    }

    /** For trouble that is no reason to stop submitting. */
    void note(String error, long now) {
        record.setLastError(Text.abbreviate(error.strip(), LONGEST_ERROR)).setLastErrorTime(now);
    }

    void forgive() {
        record.clearSubmissions().clearPilots().clearRetryTime();
    }

    void describe(Pool.Builder pool, long now) {
        String inARow = record.getPilots() >= PILOTS_TO_PAUSE || record.getSubmissions() == 0
                ? Text.count(record.getPilots(), "pilot") + " in a row failed to join"
                : Text.count(record.getSubmissions(), "submission") + " in a row failed";
        if (isPaused()) {
            pool.setState(PoolState.PAUSED)
                    .setReason(inARow + "; mend the cause and run `berth pools resume " + pool.getName() + "`");
        } else if (now < record.getRetryTime()) {
            pool.setState(PoolState.BACKING_OFF)
                    .setReason(inARow + "; the next try is at " + Text.time(record.getRetryTime()));
        } else {
            pool.setState(PoolState.ACTIVE);
        }
        if (!record.getLastError().isEmpty()) {
            pool.setLastError(record.getLastError()).setLastErrorTime(Timestamps.ofMillis(record.getLastErrorTime()));
        }
    }

    private boolean isPaused() {
        return record.getSubmissions() >= SUBMISSIONS_TO_PAUSE || record.getPilots() >= PILOTS_TO_PAUSE;
    }

    private void backOff(Duration first, int inARow, long now) {
        record.setRetryTime(now + (first.toMillis() << (Math.min(inARow, SUBMISSIONS_TO_PAUSE) - 1)));
    }
}
