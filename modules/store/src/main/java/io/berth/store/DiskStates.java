package io.berth.store;

import io.berth.api.bus.DiskReply.Refusal;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.DiskState;
import io.berth.api.bus.DiskState.Role;

/** What a disk's state means, to the disk itself and to those who ask it. */
final class DiskStates {
    private DiskStates() {}

    /** Why the disk would not vote for the sender of this request. */
    static Refusal refusal(DiskState disk, DiskRequest sender) {
        if (disk.getMasters() != sender.getMasters()) {
            return Refusal.OTHER_MASTER_COUNT;
        }
        if (isBlank(disk)) {
            return Refusal.NOT_A_VOTER;
        }
        if (!disk.getCluster().equals(sender.getCluster())) {
            return Refusal.OTHER_CLUSTER;
        }
        if (isGrowing(disk)) {
            return Refusal.NOT_A_VOTER;
        }
        return disk.getPromisedEpoch() > sender.getEpoch() ? Refusal.NEWER_EPOCH : Refusal.NONE;
    }

    /** A founder with nothing to lose counts: it is what a cluster's first master makes when its disk is replaced. */
    static boolean isBlank(DiskState disk) {
        return disk.getRole() == Role.BLANK || (isGrowing(disk) && disk.getAppliedBatch() == 0);
    }

    static boolean isGrowing(DiskState disk) {
        return disk.getRole() == Role.FOUNDER && disk.getMasters() > 1;
    }

    static boolean hasCopied(DiskState disk, String cluster, long batch) {
        return disk.getCluster().equals(cluster) && disk.getAppliedBatch() >= batch;
    }

    /** The last batch that the disk holds as the leader of this epoch would have it. */
    static long lastHeld(DiskState disk, long epoch) {
        boolean pending = disk.getPendingEpoch() != 0 && disk.getPendingEpoch() == epoch;
        return disk.getAppliedBatch() + (pending ? 1 : 0);
    }
}
