package io.berth.store;

import io.berth.api.bus.DiskRequest;
import io.berth.api.records.Changes;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The end of an epoch's batches. A disk that is a little behind gets all that it lacks in one request and one sync, so
 * it gains on a leader that never pauses.
 */
final class RecentBatches {
    static final int MAX_BATCHES = 1024;
    private static final int MAX_BYTES = 16 << 20;

    private final Deque<Changes> batches = new ArrayDeque<>();
    private long last;
    private long bytes;

    RecentBatches(long appliedBefore) {
        this.last = appliedBefore;
    }

    long last() {
        return last;
    }

    /** The new batch is kept whatever its size. */
    void add(Changes changes) {
        bytes += changes.getSerializedSize();
        while (!batches.isEmpty() && (batches.size() >= MAX_BATCHES || bytes > MAX_BYTES)) {
            dropOldest();
        }
        batches.add(changes);
        last++;
    }

    void dropUpTo(long batch) {
        while (!batches.isEmpty() && first() <= batch) {
            dropOldest();
        }
    }

    boolean hasAllAfter(long batch) {
        return first() <= batch + 1;
    }

    DiskRequest.Accept after(long batch) {
        return DiskRequest.Accept.newBuilder()
                .setFirstBatch(batch + 1)
                .addAllBatches(batches.stream().skip(batch + 1 - first()).toList())
                .build();
    }

    private long first() {
        return last - batches.size() + 1;
    }

    private void dropOldest() {
        bytes -= batches.remove().getSerializedSize();
    }
}
