package io.berth.store;

import io.berth.api.bus.DiskReply;
import io.berth.api.bus.DiskRequest;
import java.util.concurrent.CompletionStage;

/** The way to each master's {@link Disk}, the caller's own included. Requests may be lost, late, reordered or repeated. */
public interface Disks {
    /**
     * Masters are numbered from 0. The stage must end, on the proposer's thread: with the reply, or with a failure after
     * a timeout or at once if that master is absent. A full disk is told by its {@link StoreException}, or by a
     * {@code BerthException} with {@code DISK_FULL}.
     */
    CompletionStage<DiskReply> call(int master, DiskRequest request);
}
