package io.berth.store;

import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import java.util.Comparator;

/**
 * The IMaps of one epoch, holding protobuf bytes. Each leader fills maps of its own, so one that was deposed can write
 * only where nobody reads.
 */
record EpochMaps(long epoch, IMap<Long, byte[]> jobs, IMap<String, byte[]> tasks, IMap<String, byte[]> nodes) {
    private static final String PREFIX = "berth.";

    /** No job has this id. The entry is there while the maps are full. */
    static final long FULL = 0;

    static EpochMaps of(HazelcastInstance hazelcast, long epoch) {
        return new EpochMaps(
                epoch,
                hazelcast.getMap(PREFIX + "jobs." + epoch),
                hazelcast.getMap(PREFIX + "tasks." + epoch),
                hazelcast.getMap(PREFIX + "nodes." + epoch));
    }

    void markFull() {
        jobs.set(FULL, new byte[0]);
    }

    boolean isFull() {
        return jobs.containsKey(FULL);
    }

    /** The jobs go first, so that a reader who has found them whole has found the rest whole too. */
    void destroyEarlier(HazelcastInstance hazelcast) {
        hazelcast.getDistributedObjects().stream()
                .filter(map -> map.getName().startsWith(PREFIX))
                .filter(map ->
                        Long.parseLong(map.getName().substring(map.getName().lastIndexOf('.') + 1)) < epoch)
                .sorted(Comparator.comparing(DistributedObject::getName))
                .forEach(DistributedObject::destroy);
    }
}
