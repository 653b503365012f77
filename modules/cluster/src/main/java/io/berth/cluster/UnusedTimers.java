package io.berth.cluster;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.instance.impl.HazelcastInstanceProxy;
import com.hazelcast.instance.impl.Node;
import com.hazelcast.spi.impl.executionservice.impl.ExecutionServiceImpl;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** Stops the polling that Hazelcast does for features that Berth leaves off, and that no setting stops. */
final class UnusedTimers {
    /**
     * The first wakes two threads ten times a second, for Jet, map loaders and Management Center. The second copies
     * PN counters every second.
     */
    private static final List<String> TASKS = List.of("CompletableFutureTask", "CRDTReplicationTask");

    private UnusedTimers() {}

    static void stop(HazelcastInstance hazelcast) {
        ScheduledThreadPoolExecutor timers = timersOf(hazelcast);
        // On their own thread, since a task is out of the queue while it runs.
        timers.execute(() -> timers.getQueue().removeIf(task -> TASKS.stream().anyMatch(task.toString()::contains)));
    }

    static ScheduledThreadPoolExecutor timersOf(HazelcastInstance hazelcast) {
        Node node = ((HazelcastInstanceProxy) hazelcast).getOriginal().node;
        return ((ExecutionServiceImpl) node.getNodeEngine().getExecutionService()).getScheduledExecutorService();
    }
}
