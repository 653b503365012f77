package io.berth.service.jobs;

import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Which rank speaks for a gang. */
final class Ranks {
    private Ranks() {}

    /** The one that failed it, since those that were stopped on its account end as cancelled; or else rank 0. */
    static Optional<TaskRecord> decisive(List<TaskRecord> ranks) {
        return ranks.stream()
                .filter(rank -> rank.getAttemptsCount() > 0)
                .min(Comparator.comparing((TaskRecord rank) -> rank.getState() != JobState.FAILED)
                        .thenComparingInt(TaskRecord::getIndex));
    }
}
