package io.berth.store;

import com.google.common.collect.Lists;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import com.hazelcast.core.HazelcastInstance;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Ids;
import io.berth.api.bus.JobQuery;
import io.berth.api.bus.StoredJobs;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.Node;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Reads live jobs and nodes from the IMaps, on any member. Thread-safe; it blocks. What it lacks, {@link History} has. */
public final class LiveView {
    private static final int JOBS_PER_FETCH = 128;

    private final HazelcastInstance hazelcast;

    public LiveView(HazelcastInstance hazelcast) {
        this.hazelcast = hazelcast;
    }

    /** Empty if the job or any of its tasks has ended, and so has left the maps. */
    public Optional<StoredJob> job(long id) {
        return read(maps -> Optional.ofNullable(maps.jobs().get(id))
                .map(bytes -> withLiveTasks(maps, parse(JobRecord.parser(), bytes)))
                .filter(job -> job.getTasksCount() == job.getJob().getNextTask()));
    }

    /** By increasing id, each with those of its tasks that have not ended. */
    public StoredJobs jobs(JobQuery query) {
        return read(maps -> {
            List<Long> ids = maps.jobs().keySet().stream()
                    .filter(id -> id > query.getAfterId())
                    .sorted()
                    .toList();
            Page page = new Page(query.getLimit());
            for (List<Long> some : Lists.partition(ids, JOBS_PER_FETCH)) {
                Map<Long, byte[]> fetched = new TreeMap<>(maps.jobs().getAll(new HashSet<>(some)));
                for (byte[] bytes : fetched.values()) {
                    JobRecord job = parse(JobRecord.parser(), bytes);
                    if (matches(query, job) && !page.offer(withLiveTasks(maps, job))) {
                        return page.build();
                    }
                }
            }
            return page.build();
        });
    }

    public List<Node> nodes() {
        return read(maps -> maps.nodes().values().stream()
                .map(bytes -> parse(Node.parser(), bytes))
                .sorted(Comparator.comparing(Node::getName))
                .toList());
    }

    /** Reads again if a new leader replaced the maps meanwhile, since the old ones are emptied. */
    private <T> T read(Function<EpochMaps, T> reader) {
        for (int tries = 0; tries < 3; tries++) {
            Long epoch = EpochMaps.pointer(hazelcast).get(EpochMaps.CURRENT_EPOCH);
            if (epoch != null) {
                T result = reader.apply(EpochMaps.of(hazelcast, epoch));
                if (epoch.equals(EpochMaps.pointer(hazelcast).get(EpochMaps.CURRENT_EPOCH))) {
                    return result;
                }
            }
        }
        throw new BerthException(ErrorCode.UNAVAILABLE, "the scheduler is starting. Try again in a moment.");
    }

    private static boolean matches(JobQuery query, JobRecord job) {
        return (query.getUser().isEmpty() || query.getUser().equals(job.getUser()))
                && (query.getStatesCount() == 0 || query.getStatesList().contains(job.getState()));
    }

    private static StoredJob withLiveTasks(EpochMaps maps, JobRecord job) {
        StoredJob.Builder stored = StoredJob.newBuilder().setJob(job);
        for (int index = 0; index < job.getNextTask(); index++) {
            byte[] task = maps.tasks().get(Ids.task(job.getId(), index));
            if (task != null) {
                stored.addTasks(parse(TaskRecord.parser(), task));
            }
        }
        return stored.build();
    }

    private static <T> T parse(Parser<T> parser, byte[] bytes) {
        try {
            return parser.parseFrom(bytes);
        } catch (InvalidProtocolBufferException impossible) {
            throw new IllegalStateException("an IMap holds a value that Berth did not write", impossible);
        }
    }
}
