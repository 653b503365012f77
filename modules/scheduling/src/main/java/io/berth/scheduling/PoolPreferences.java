package io.berth.scheduling;

import io.berth.api.v1.PoolState;
import io.berth.scheduling.pools.KnownPool;
import io.berth.scheduling.pools.Pools;
import io.berth.scheduling.queue.Line;
import java.util.regex.Pattern;

/** For how long a job that prefers a pool takes no other node. */
final class PoolPreferences {
    /** By then every pool has reported to a new leader. */
    private static final long POOLS_KNOWN_AFTER_MS = 5000;

    private static final Pattern NAMES_A_POOL = Pattern.compile("\\bpool\\b");

    private PoolPreferences() {}

    static boolean mayInsist(Job job) {
        return !job.spec().getPreference().isEmpty()
                && NAMES_A_POOL.matcher(job.spec().getPreference()).find();
    }

    /** Sets whether the job insists now, and returns when to ask again if the pools stay as they are. */
    static long update(Job job, ClusterState state) {
        long end = mayInsist(job) ? endOfWait(job, state) : 0;
        if (end > state.now() && !isOnOffer(job, state.pools())) {
            end = state.listening().isStopped()
                    ? 0
                    : Math.min(end, state.now() + POOLS_KNOWN_AFTER_MS - state.listenedMs());
        }
        job.insists = end > state.now();
        return job.insists ? end : Job.NEVER;
    }

    static long endOfWait(Job job, ClusterState state) {
        return job.record().getReadyTime() + state.policy().preferWait().toMillis();
    }

    private static boolean isOnOffer(Job job, Pools pools) {
        Line line = new Line(job.newTicket());
        return pools.all().stream()
                        .filter(pool -> pool.state() == PoolState.ACTIVE || pool.state() == PoolState.BACKING_OFF)
                        .filter(pool ->
                                pool.templateFor(line).filter(line::prefers).isPresent())
                        .mapToInt(KnownPool::maxWorkers)
                        .sum()
                >= job.tasksAtOnce();
    }
}
