package io.berth.store;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.protobuf.MessageLite;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.bus.Batch;
import io.berth.api.records.Changes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Copies committed batches into the IMaps. It blocks, and belongs to one thread. The maps never feed the disk. */
public final class Publisher {
    private static final int DELETIONS_IN_FLIGHT = 256;

    private final HazelcastInstance hazelcast;
    private final Set<String> publishedTasks = new HashSet<>();
    private @Nullable EpochMaps maps;

    public Publisher(HazelcastInstance hazelcast) {
        this.hazelcast = hazelcast;
    }

    /** Fills the new epoch's maps. Readers come when they hear of its leader. */
    public void begin(Batch liveRecords) {
        EpochMaps next = EpochMaps.of(hazelcast, liveRecords.getEpoch());
        publishedTasks.clear();
        write(next, List.of(liveRecords.getChanges()));
        next.markFull();
        maps = next;
    }

    /** Call it once readers have had time to move on. */
    public void dropEarlierEpochs() {
        if (maps != null) {
            maps.destroyEarlier(hazelcast);
        }
    }

    /** In order. Only the last version of each record is written, so a task that has come and gone costs nothing. */
    public void publish(List<Batch> batches) {
        EpochMaps current = maps;
        if (current != null) {
            write(
                    current,
                    batches.stream()
                            .filter(batch -> batch.getEpoch() == current.epoch())
                            .map(Batch::getChanges)
                            .toList());
        }
    }

    /** Tasks go first, so a reader that has seen a job finds its tasks at least as new. */
    private void write(EpochMaps target, List<Changes> batches) {
        Latest<String> tasks = new Latest<>();
        Latest<Long> jobs = new Latest<>();
        Latest<String> nodes = new Latest<>();
        for (Changes changes : batches) {
            changes.getTasksList()
                    .forEach(task -> tasks.put(
                            Ids.task(task.getJob(), task.getIndex()), task, !JobStates.hasEnded(task.getState())));
            changes.getJobsList().forEach(job -> jobs.put(job.getId(), job, !JobStates.hasEnded(job.getState())));
            changes.getRemovedNodesList().forEach(nodes::remove);
            changes.getNodeViewsList().forEach(node -> nodes.put(node.getName(), node, true));
        }
        tasks.gone.removeIf(key -> !publishedTasks.remove(key));
        publishedTasks.addAll(tasks.live.keySet());
        tasks.writeTo(target.tasks());
        jobs.writeTo(target.jobs());
        nodes.writeTo(target.nodes());
    }

    /** What one map is to gain and lose. */
    private static final class Latest<K> {
        final Map<K, MessageLite> live = new HashMap<>();
        final Set<K> gone = new HashSet<>();

        void put(K key, MessageLite record, boolean isLive) {
            if (isLive) {
                gone.remove(key);
                live.put(key, record);
            } else {
                remove(key);
            }
        }

        void remove(K key) {
            live.remove(key);
            gone.add(key);
        }

        void writeTo(IMap<K, byte[]> map) {
            for (List<K> some : Iterables.partition(gone, DELETIONS_IN_FLIGHT)) {
                CompletableFuture.allOf(some.stream()
                                .map(key -> map.deleteAsync(key).toCompletableFuture())
                                .toArray(CompletableFuture<?>[]::new))
                        .join();
            }
            map.setAll(Maps.transformValues(live, MessageLite::toByteArray));
        }
    }
}
