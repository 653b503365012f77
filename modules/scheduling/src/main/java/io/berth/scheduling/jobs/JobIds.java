package io.berth.scheduling.jobs;

import java.util.NavigableSet;
import java.util.TreeSet;

/** Which id the next job gets. */
public final class JobIds {
    private final NavigableSet<Long> avoided = new TreeSet<>();
    private long firstUnused;

    public JobIds(long firstUnused) {
        this.firstUnused = firstUnused;
    }

    public boolean isUsed(long id) {
        return id < firstUnused;
    }

    /** A worker still runs a job of that id, from a database that was lost. */
    public void avoid(long id) {
        avoided.add(id);
    }

    public long forNewJob() {
        long id = firstUnused;
        while (avoided.contains(id)) {
            id++;
        }
        return id;
    }

    /** Those below it count as used too. Returns the first that does not. */
    public long use(long id) {
        firstUnused = id + 1;
        avoided.headSet(firstUnused).clear();
        return firstUnused;
    }
}
