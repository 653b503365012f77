package io.berth.store;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.DiskReply;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.DiskState;
import io.berth.api.bus.DiskState.Role;
import io.berth.api.bus.Founding;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Turns a cluster of one into one of several. The founder fills blank disks first and names them afterwards, so a disk
 * that is lost during its copy, the long part, costs nothing.
 */
final class Growth {
    private final Masters masters;
    private final DiskState own;
    private final DiskRequest sender;

    Growth(Masters masters, DiskState own) {
        this.masters = masters;
        this.own = own;
        this.sender = masters.sender(own.getCluster(), own.getPromisedEpoch());
    }

    /** Hears out every master, since any of them may know that the cluster exists already. */
    CompletableFuture<?> found() {
        List<Integer> others = masters.all().stream()
                .filter(master -> master != masters.self())
                .toList();
        return masters.eachOf(others, masters::inspect)
                .thenCompose(this::fill)
                .thenCompose(
                        filled -> record(filled.values()).thenCompose(founder -> admit(founder.getState(), filled)));
    }

    /** Any voter can finish a founding that a crash cut short. Answers whether that admitted a disk. */
    CompletableFuture<Boolean> resume() {
        Map<Integer, DiskState> seen = masters.lastSeen();
        for (DiskState founder : seen.values()) {
            if (founder.getCluster().equals(own.getCluster()) && founder.hasFounding()) {
                return admit(founder, seen);
            }
        }
        return completedFuture(false);
    }

    private CompletableFuture<Map<Integer, DiskState>> fill(Map<Integer, DiskState> others) {
        long used = others.values().stream()
                .filter(disk -> disk.getRole() != Role.BLANK)
                .count();
        if (used > 0) {
            throw new BerthException(
                    ErrorCode.UNAVAILABLE,
                    "this master's disk would begin a cluster, but " + used + " of the other " + (masters.count() - 1)
                            + " already belong to one. "
                            + (DiskStates.isBlank(own)
                                    ? "It waits for their leader to fill it."
                                    : "Move berth.db* aside on each master whose jobs are not the ones to keep."));
        }
        List<Integer> blank = others.entrySet().stream()
                .filter(disk -> disk.getValue().getMasters() == masters.count())
                .map(Map.Entry::getKey)
                .toList();
        requireMajority(blank.size(), "answered with that number of masters configured. Start the others.");
        return masters.eachOf(blank, master -> fill(master, requireNonNull(others.get(master))));
    }

    private CompletableFuture<DiskState> fill(int master, DiskState disk) {
        return DiskStates.hasCopied(disk, own.getCluster(), own.getAppliedBatch())
                ? completedFuture(disk)
                : new RowCopy(masters, sender, masters.self(), master, () -> true).onto(disk);
    }

    private CompletableFuture<DiskReply> record(Collection<DiskState> filled) {
        requireMajority(filled.size(), "took a copy of its jobs. Check that the others run and have space.");
        Founding.Builder founding = Founding.newBuilder().setBatch(own.getAppliedBatch());
        filled.forEach(disk -> founding.addDisks(disk.getId()));
        return Stages.explained(
                masters.ask(masters.self(), sender.toBuilder().setFound(founding)), Obstacle::onOwnDisk);
    }

    private void requireMajority(int others, String didWhat) {
        if (others + 1 < masters.majority()) {
            throw new BerthException(
                    ErrorCode.UNAVAILABLE,
                    "to begin a cluster of " + masters.count() + " masters this one needs " + (masters.majority() - 1)
                            + " more, and " + others + " " + didWhat);
        }
    }

    private CompletableFuture<Boolean> admit(DiskState founder, Map<Integer, DiskState> disks) {
        List<Integer> named = disks.entrySet().stream()
                .filter(disk -> awaitsAdmission(disk.getValue(), founder))
                .map(Map.Entry::getKey)
                .toList();
        return masters.eachOf(
                        named,
                        master -> masters.ask(
                                master,
                                sender.toBuilder()
                                        .setAdmit(DiskRequest.Admit.newBuilder()
                                                .setDisk(requireNonNull(disks.get(master))
                                                        .getId())
                                                .setBatch(founder.getFounding().getBatch()))))
                .thenApply(admitted -> !admitted.isEmpty());
    }

    private static boolean awaitsAdmission(DiskState disk, DiskState founder) {
        return disk.getRole() == Role.BLANK
                && founder.getFounding().getDisksList().contains(disk.getId());
    }
}
