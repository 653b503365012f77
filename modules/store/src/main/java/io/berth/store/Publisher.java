package io.berth.store;

import com.hazelcast.core.HazelcastInstance;
import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.bus.Batch;
import io.berth.api.records.Changes;
import io.berth.api.records.JobRecord;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.Node;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies committed batches into the IMaps. It blocks, and belongs to one thread. The maps never feed the disk. */
public final class Publisher {
    private final HazelcastInstance hazelcast;
    private @Nullable EpochMaps maps;

    public Publisher(HazelcastInstance hazelcast) {
        this.hazelcast = hazelcast;
    }

    /** Fills the new epoch's maps. Readers come when they hear of its leader. */
    public void begin(Batch liveRecords) {
        EpochMaps next = EpochMaps.of(hazelcast, liveRecords.getEpoch());
        write(next, liveRecords.getChanges());
        next.markFull();
        maps = next;
    }

    /** Call it once readers have had time to move on. */
    public void dropEarlierEpochs() {
        if (maps != null) {
            maps.destroyEarlier(hazelcast);
        }
    }

    public void publish(Batch batch) {
        if (maps != null && maps.epoch() == batch.getEpoch()) {
            write(maps, batch.getChanges());
        }
    }

    /** Tasks go first, so a reader that has seen a job finds its tasks at least as new. */
    private static void write(EpochMaps maps, Changes changes) {
        Map<String, byte[]> tasks = new HashMap<>();
        for (TaskRecord task : changes.getTasksList()) {
            String key = Ids.task(task.getJob(), task.getIndex());
            if (JobStates.hasEnded(task.getState())) {
                maps.tasks().delete(key);
            } else {
                tasks.put(key, task.toByteArray());
            }
        }
        maps.tasks().setAll(tasks);

        Map<Long, byte[]> jobs = new HashMap<>();
        for (JobRecord job : changes.getJobsList()) {
            if (JobStates.hasEnded(job.getState())) {
                maps.jobs().delete(job.getId());
            } else {
                jobs.put(job.getId(), job.toByteArray());
            }
        }
        maps.jobs().setAll(jobs);

        changes.getRemovedNodesList().forEach(maps.nodes()::delete);
        for (Node node : changes.getNodeViewsList()) {
            maps.nodes().set(node.getName(), node.toByteArray());
        }
    }
}
