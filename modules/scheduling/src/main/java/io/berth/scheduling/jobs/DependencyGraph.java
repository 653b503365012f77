package io.berth.scheduling.jobs;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.berth.api.records.JobRecord;
import io.berth.api.v1.JobState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which jobs wait for which, and how the latest jobs ended. */
public final class DependencyGraph {
    /** A submission looks its parents up on the disk first. This covers those that end while it does. */
    private static final int REMEMBERED_ENDS = 20_000;

    public record End(long parent, JobState state, Set<Long> children) {}

    private final SetMultimap<Long, Long> childrenByParent = LinkedHashMultimap.create();
    private final Map<Long, JobState> recentEnds = new LinkedHashMap<>();
    private final Deque<End> untold = new ArrayDeque<>();

    public void onLive(JobRecord job) {
        recentEnds.remove(job.getId());
        job.getAwaitedList().forEach(parent -> childrenByParent.put(parent, job.getId()));
    }

    public void onEnded(JobRecord job) {
        job.getSpec().getAfterList().forEach(parent -> childrenByParent.remove(parent, job.getId()));
        job.getSpec().getAfterAnyList().forEach(parent -> childrenByParent.remove(parent, job.getId()));
        if (childrenByParent.containsKey(job.getId())) {
            untold.add(new End(job.getId(), job.getState(), childrenByParent.removeAll(job.getId())));
        }
        recentEnds.put(job.getId(), job.getState());
        if (recentEnds.size() > REMEMBERED_ENDS) {
            recentEnds.remove(recentEnds.keySet().iterator().next());
        }
    }

    public @Nullable JobState recentEnd(long job) {
        return recentEnds.get(job);
    }

    /** The next end that its children have yet to hear of. */
    public @Nullable End takeUntold() {
        return untold.poll();
    }
}
