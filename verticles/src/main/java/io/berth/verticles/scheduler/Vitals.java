package io.berth.verticles.scheduler;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.ClusterLoad;
import io.berth.api.bus.SchedulerStatus;
import io.berth.cluster.Roster;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Events;
import io.berth.config.Durations;
import io.berth.hardware.DiskSpace;
import io.berth.scheduling.Scheduler;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;

/** What health checks and metrics ask the leader. It belongs to the scheduler verticle's event loop. */
record Vitals(Context context, Roster roster, Leadership leadership, Admission admission, DiskSpace disk) {
    /** Memory still answers while a disk hangs, but a submission would not. */
    private static final Duration LONGEST_COMMIT = Duration.ofSeconds(3);

    Future<?> serve(Bus bus) {
        return Future.all(
                bus.serve(Events.CENSUS, nothing -> census()),
                bus.serve(
                        Addresses.STATUS,
                        nothing ->
                                context.executeBlocking(disk::shortage, false).map(full -> status(full.isPresent()))));
    }

    /** It waits for a commit, which fails on a leader that wakes from a freeze and has yet to learn that it was deposed. */
    private Future<ClusterLoad> census() {
        return leadership.term().execute(Scheduler::census);
    }

    private SchedulerStatus status(boolean diskIsFull) {
        // Anyone may ask, so the answer names no path.
        if (diskIsFull) {
            throw new BerthException(
                    ErrorCode.DISK_FULL, "the leader's disk is full, so submissions are refused. Free some space.");
        }
        Term term = leadership.term();
        Duration waited = term.timeInCommit();
        if (waited.compareTo(LONGEST_COMMIT) > 0) {
            throw new BerthException(
                    ErrorCode.UNAVAILABLE,
                    "the leader has been waiting for the masters' disks for " + Durations.format(waited) + ".");
        }
        return SchedulerStatus.newBuilder()
                .setMembers(roster.view().peers().size())
                .setQueueDepth(term.scheduler().waitingJobs())
                .setDraining(admission.isStopping())
                .build();
    }
}
