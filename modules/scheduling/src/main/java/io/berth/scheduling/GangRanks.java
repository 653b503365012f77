package io.berth.scheduling;

import io.berth.api.Exits;
import io.berth.api.bus.Rendezvous;
import io.berth.api.records.Exit;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StopCause;
import io.berth.api.records.TaskRecord;
import io.berth.scheduling.jobs.Endings;
import io.berth.scheduling.jobs.Retries;
import io.berth.scheduling.jobs.TaskRecords;
import io.berth.scheduling.placement.Node;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/** What the records of a gang's ranks say. It is all read from them, so a new leader knows as much as the old. */
final class GangRanks {
    private GangRanks() {}

    static String addressOf(Node node) {
        String address = node.ledger().offer().getAddress();
        return address.isEmpty() ? node.name() : address;
    }

    static Rendezvous rendezvous(Job gang) {
        Rendezvous.Builder rendezvous = Rendezvous.newBuilder().setPort(port(gang));
        gang.ranks()
                .forEach(rank ->
                        rendezvous.addHosts(TaskRecords.lastAttempt(rank).getNodeAddress()));
        return rendezvous.build();
    }

    /** 0 until the worker of rank 0 has reported it. */
    static int port(Job gang) {
        return TaskRecords.lastAttempt(gang.rank(0)).getRendezvousPort();
    }

    /** Whether the task is a rank that no leader has launched yet. */
    static boolean awaitsPort(Job job, TaskRecord task) {
        return job.spec().getGang() && task.getIndex() > 0 && port(job) == 0;
    }

    /** Whether a rank has ended badly, so that the others must stop. */
    static boolean isBroken(Job job) {
        return !job.endedRanks().stream().allMatch(GangRanks::succeeded);
    }

    static boolean succeeded(TaskRecord rank) {
        return Exits.succeeded(exitOf(rank));
    }

    /**
     * One rank's end tends to crash the others, and news comes in any order. So the blame goes to an end that no other
     * rank can have caused, and else to the earliest.
     */
    static Optional<TaskRecord> culprit(JobRecord job, Collection<TaskRecord> ended) {
        return ended.stream()
                .filter(rank -> !succeeded(rank))
                .min(Comparator.<TaskRecord, Boolean>comparing(
                                rank -> exitOf(rank).getStopCause() == StopCause.STOP_CANCELLED
                                        && exitOf(rank).getGpuFault().isEmpty())
                        .thenComparing(rank -> Retries.couldHelp(job, exitOf(rank)))
                        .thenComparing(rank -> exitOf(rank).getKind() != Exit.Kind.UNKNOWN)
                        .thenComparing(rank -> exitOf(rank).getGpuFault().isEmpty())
                        .thenComparingLong(rank -> TaskRecords.lastAttempt(rank).getEndTime())
                        .thenComparingInt(TaskRecord::getIndex));
    }

    /** Such as "rank 2 exited with code 1 on c". */
    static String blame(JobRecord job, TaskRecord culprit) {
        Exit exit = exitOf(culprit);
        boolean beginsWithVerb = exit.getKind() != Exit.Kind.UNKNOWN
                && exit.getStopCause() != StopCause.STOP_WALLTIME
                && exit.getStopCause() != StopCause.STOP_MEMORY;
        return "rank " + culprit.getIndex() + (beginsWithVerb ? " " : ": ") + Endings.reason(job, culprit);
    }

    static Exit exitOf(TaskRecord rank) {
        return TaskRecords.lastAttempt(rank).getExit();
    }
}
