package io.berth.cluster;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.impl.HazelcastInstanceProxy;
import com.hazelcast.internal.metrics.impl.MetricsRegistryImpl;
import com.hazelcast.spi.impl.NodeEngineImpl;
import com.hazelcast.spi.impl.executionservice.impl.ExecutionServiceImpl;
import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** Stops the polling that Hazelcast does for features that Berth leaves off, and that no setting stops. */
final class UnusedTimers {
    /**
     * The first wakes two threads ten times a second, for Jet, map loaders and Management Center. The others look after
     * PN counters and query caches.
     */
    private static final List<String> TASKS =
            List.of("CompletableFutureTask", "CRDTReplicationTask", "AccumulatorScannerTask");

    private UnusedTimers() {}

    static void stop(HazelcastInstance hazelcast) {
        ScheduledThreadPoolExecutor timers = timersOf(hazelcast);
        // On their own thread, since a task is out of the queue while it runs.
        timers.execute(() -> timers.getQueue().removeIf(task -> TASKS.stream().anyMatch(task.toString()::contains)));

        // These gather figures every second, even with metrics off. A merge schedules one again, so the pool stays.
        samplersOf(hazelcast).getQueue().clear();
    }

    private static ScheduledThreadPoolExecutor samplersOf(HazelcastInstance hazelcast) {
        try {
            Field field = MetricsRegistryImpl.class.getDeclaredField("scheduler");
            field.setAccessible(true);
            return (ScheduledThreadPoolExecutor) field.get(engineOf(hazelcast).getMetricsRegistry());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This is not the release of Hazelcast that Berth was built with", e);
        }
    }

    static ScheduledThreadPoolExecutor timersOf(HazelcastInstance hazelcast) {
        return ((ExecutionServiceImpl) engineOf(hazelcast).getExecutionService()).getScheduledExecutorService();
    }

    private static NodeEngineImpl engineOf(HazelcastInstance hazelcast) {
        return ((HazelcastInstanceProxy) hazelcast).getOriginal().node.getNodeEngine();
    }
}
