package io.berth.scheduling.fairshare;

/**
 * How many tasks one user has waiting. A handful of them age from when they became ready. A deep backlog ages only
 * while it stands still, or one that had been served for a week would outrank every newcomer.
 */
public final class Backlog {
    private static final int HANDFUL = 10;

    private long tasks;

    public void add(long moreTasks) {
        tasks += moreTasks;
    }

    public boolean isDeep() {
        return tasks > HANDFUL;
    }
}
