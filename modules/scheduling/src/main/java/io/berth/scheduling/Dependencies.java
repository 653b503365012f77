package io.berth.scheduling;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.JobStates;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.v1.JobState;
import io.berth.scheduling.jobs.DependencyGraph;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A job waits for its parents to end, and fails if one that had to complete did not. */
final class Dependencies {
    /** The parents that are still live, and the reason to fail at once, if there is one. */
    record Outlook(List<Long> awaited, Optional<String> doom) {}

    private final ClusterState state;
    private final Lifecycle lifecycle;

    Dependencies(ClusterState state, Lifecycle lifecycle) {
        this.state = state;
        this.lifecycle = lifecycle;
    }

    Outlook outlook(JobSpec spec, Map<Long, JobState> statesOnDisk) {
        Set<Long> parents = new LinkedHashSet<>(spec.getAfterList());
        parents.addAll(spec.getAfterAnyList());
        List<Long> awaited = new ArrayList<>();
        Optional<String> doom = Optional.empty();
        for (long parent : parents) {
            if (state.job(parent) != null) {
                awaited.add(parent);
            } else {
                JobState end = endOf(parent, statesOnDisk);
                doom = doom.or(() -> doom(spec, parent, end));
            }
        }
        return new Outlook(awaited, doom);
    }

    /** A loop and not a recursion, since a failure can run down a chain of any length. */
    void tellChildren() {
        for (DependencyGraph.End end = state.dependencyGraph().takeUntold();
                end != null;
                end = state.dependencyGraph().takeUntold()) {
            for (long id : end.children()) {
                Job child = state.job(id);
                if (child != null && child.record().getAwaitedList().contains(end.parent())) {
                    tell(child, end.parent(), end.state());
                }
            }
        }
    }

    private void tell(Job child, long parent, JobState end) {
        Optional<String> doom = doom(child.spec(), parent, end);
        if (doom.isPresent()) {
            lifecycle.fail(child, doom.get());
            return;
        }
        JobRecord record = child.record();
        state.write(
                child,
                record.toBuilder()
                        .clearAwaited()
                        .addAllAwaited(record.getAwaitedList().stream()
                                .filter(other -> other != parent)
                                .toList())
                        .setReadyTime(Math.max(record.getReadyTime(), state.now()))
                        .build());
    }

    private JobState endOf(long parent, Map<Long, JobState> statesOnDisk) {
        JobState recent = state.dependencyGraph().recentEnd(parent);
        JobState end = recent != null ? recent : statesOnDisk.get(parent);
        if (end == null) {
            throw new BerthException(
                    ErrorCode.NOT_FOUND,
                    "there is no job " + parent
                            + " to wait for. `berth jobs --all` lists the jobs that history still keeps.");
        }
        if (!JobStates.hasEnded(end)) {
            throw new BerthException(ErrorCode.UNAVAILABLE, "job " + parent + " has just ended. Try again.");
        }
        return end;
    }

    private static Optional<String> doom(JobSpec child, long parent, JobState end) {
        if (end == JobState.COMPLETED || !child.getAfterList().contains(parent)) {
            return Optional.empty();
        }
        return Optional.of(
                "job " + parent + ", which it depends on, " + (end == JobState.FAILED ? "failed" : "was cancelled"));
    }
}
