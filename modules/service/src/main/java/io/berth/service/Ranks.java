package io.berth.service;

import io.berth.api.Exits;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.StopCause;
import io.berth.api.records.TaskRecord;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Which rank speaks for a gang. */
final class Ranks {
    private Ranks() {}

    /** The first whose latest attempt failed by itself, rather than being stopped with the rest; or else rank 0. */
    static Optional<TaskRecord> decisive(List<TaskRecord> ranks) {
        List<TaskRecord> started = ranks.stream()
                .filter(rank -> rank.getAttemptsCount() > 0)
                .sorted(Comparator.comparingInt(TaskRecord::getIndex))
                .toList();
        return started.stream()
                .filter(rank -> failedByItself(latest(rank)))
                .min(Comparator.comparingLong(rank -> latest(rank).getEndTime()))
                .or(() -> started.stream().findFirst());
    }

    private static AttemptRecord latest(TaskRecord rank) {
        return rank.getAttempts(rank.getAttemptsCount() - 1);
    }

    private static boolean failedByItself(AttemptRecord attempt) {
        StopCause cause = attempt.getExit().getStopCause();
        return attempt.hasExit()
                && !Exits.succeeded(attempt.getExit())
                && (cause == StopCause.NOT_STOPPED || cause == StopCause.STOP_WALLTIME);
    }
}
