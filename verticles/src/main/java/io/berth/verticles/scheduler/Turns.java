package io.berth.verticles.scheduler;

import io.berth.cluster.View;

/**
 * When a master should try to lead. The oldest goes at once, and each younger one a little later, in case the older
 * cannot: its disk may be blank or full. Safety never depends on this. Times are milliseconds on a monotonic clock.
 */
final class Turns {
    private static final long BETWEEN_MASTERS_MS = 2000;
    private static final long AFTER_FAILURE_MS = 1000;

    private long vacantSince;
    private long notBefore;

    Turns(long now) {
        this.vacantSince = now;
        this.notBefore = now;
    }

    boolean isOurs(View view, boolean contested, long now) {
        if (contested || !view.hasMajority()) {
            vacantSince = now;
            return false;
        }
        int elders = view.masters().indexOf(view.self());
        return now >= notBefore && (elders == 0 || now - vacantSince >= elders * BETWEEN_MASTERS_MS);
    }

    /** After a slow failure, or a term that failed, every other master gets its turn, since they all held back meanwhile. */
    void onFailure(View view, long startTime, long now) {
        long othersMs = (view.masters().size() - 1) * BETWEEN_MASTERS_MS;
        notBefore = now + AFTER_FAILURE_MS + (now - startTime > BETWEEN_MASTERS_MS ? othersMs : 0);
    }
}
