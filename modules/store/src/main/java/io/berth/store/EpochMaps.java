package io.berth.store;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;

/**
 * The IMaps of one epoch, holding protobuf bytes. Each leader fills maps of its own, so one that was deposed can write
 * only where nobody reads.
 */
record EpochMaps(long epoch, IMap<Long, byte[]> jobs, IMap<String, byte[]> tasks, IMap<String, byte[]> nodes) {
    static final String CURRENT_EPOCH = "epoch";

    static EpochMaps of(HazelcastInstance hazelcast, long epoch) {
        return new EpochMaps(
                epoch,
                hazelcast.getMap("berth.jobs." + epoch),
                hazelcast.getMap("berth.tasks." + epoch),
                hazelcast.getMap("berth.nodes." + epoch));
    }

    /** Holds {@link #CURRENT_EPOCH}: whose maps are full and may be read. */
    static IMap<String, Long> pointer(HazelcastInstance hazelcast) {
        return hazelcast.getMap("berth.view");
    }

    void destroy() {
        jobs.destroy();
        tasks.destroy();
        nodes.destroy();
    }
}
