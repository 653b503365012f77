package io.berth.store;

import io.berth.api.bus.StoredJobs;
import io.berth.api.records.StoredJob;

/** Collects jobs up to a count and a size, since one record can be a thousand times as large as the next. */
final class Page {
    private static final int MAX_BYTES = 2 << 20;

    private final StoredJobs.Builder jobs = StoredJobs.newBuilder();
    private final int limit;
    private long bytes;
    private long lastId;

    Page(int limit) {
        this.limit = limit;
    }

    /** Returns false, and notes that there is more, if the page was full. */
    boolean offer(StoredJob job) {
        if (jobs.getJobsCount() >= limit || bytes > MAX_BYTES) {
            return cut();
        }
        bytes += job.getSerializedSize();
        lastId = job.getJob().getId();
        jobs.addJobs(job);
        return true;
    }

    /** That job was looked at, and is not wanted. */
    void passOver(long id) {
        lastId = id;
    }

    /** Ends the page early, and returns false. */
    boolean cut() {
        jobs.setMore(true).setLastId(lastId);
        return false;
    }

    StoredJobs build() {
        return jobs.build();
    }
}
