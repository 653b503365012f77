package io.berth.store;

import io.berth.api.bus.CopyPosition;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.DiskState;
import io.berth.api.bus.RowPage;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Brings one disk up to another, a page at a time. */
final class RowCopy {
    private static final int PAGE_ROWS = 4096;

    private final Masters masters;
    private final DiskRequest sender;
    private final int source;
    private final int target;
    private final BooleanSupplier wanted;
    private final CompletableFuture<DiskState> copied = new CompletableFuture<>();

    RowCopy(Masters masters, DiskRequest sender, int source, int target, BooleanSupplier wanted) {
        this.masters = masters;
        this.sender = sender;
        this.source = source;
        this.target = target;
        this.wanted = wanted;
    }

    /** From the target's state before to its state after. Fails with an {@link Obstacle}. */
    CompletableFuture<DiskState> onto(DiskState before) {
        boolean whole = !before.getCluster().equals(sender.getCluster());
        read(
                before.getId(),
                CopyPosition.newBuilder()
                        .setWhole(whole)
                        .setSinceBatch(before.getAppliedBatch())
                        .build());
        return copied;
    }

    private void read(String disk, CopyPosition from) {
        if (!wanted.getAsBoolean()) {
            copied.completeExceptionally(Obstacle.silence());
            return;
        }
        DiskRequest.ReadRows.Builder read =
                DiskRequest.ReadRows.newBuilder().setFrom(from).setMaxRows(PAGE_ROWS);
        Stages.when(
                masters.ask(source, sender.toBuilder().setReadRows(read)),
                reply -> write(disk, reply.getPage()),
                copied::completeExceptionally);
    }

    private void write(String disk, RowPage page) {
        DiskRequest.WriteRows.Builder write =
                DiskRequest.WriteRows.newBuilder().setDisk(disk).setPage(page);
        Stages.when(
                masters.ask(target, sender.toBuilder().setWriteRows(write)),
                reply -> {
                    if (page.getLast()) {
                        copied.complete(reply.getState());
                    } else {
                        read(disk, page.getNext());
                    }
                },
                copied::completeExceptionally);
    }
}
