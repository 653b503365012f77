package io.berth.store;

import com.google.common.collect.Lists;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import com.hazelcast.core.HazelcastException;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastInstanceNotActiveException;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Ids;
import io.berth.api.JobFilter;
import io.berth.api.bus.FindJob;
import io.berth.api.bus.JobQuery;
import io.berth.api.bus.StoredJobs;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Reads live jobs and nodes from the IMaps, on any member. Thread-safe; it blocks. What it lacks, {@link History} has. */
public final class LiveView {
    private static final int JOBS_PER_FETCH = 128;

    private final HazelcastInstance hazelcast;

    private final LongSupplier epoch;
    private final Supplier<List<Node>> masters;

    /** {@code epoch} is the leader's, and throws if there is none. */
    public LiveView(HazelcastInstance hazelcast, LongSupplier epoch, Supplier<List<Node>> masters) {
        this.hazelcast = hazelcast;
        this.epoch = epoch;
        this.masters = masters;
    }

    /** Empty unless the maps have all that was asked for: a job or task that has ended has left them. */
    public Optional<StoredJob> job(FindJob find) {
        return tryRead(maps -> Optional.ofNullable(
                                maps.jobs().get(find.getTarget().getJob()))
                        .map(bytes -> parse(JobRecord.parser(), bytes))
                        .flatMap(job -> job.getSpec().hasArray() ? array(maps, job, find) : plain(maps, job)))
                .flatMap(found -> found);
    }

    /**
     * In the query's order, each with those of its tasks that have not ended; an array with none. The pages of one list
     * may share {@code ahead}, and may then lack the jobs that came after the first was read.
     */
    public StoredJobs jobs(JobQuery query, IdsAhead ahead) {
        JobFilter filter = new JobFilter(query);
        return read(maps -> {
            StoredJobs known = page(maps, ahead.remaining(filter), filter, query.getLimit());
            if (known.getMore() || ahead.isWhole()) {
                return known;
            }
            List<Long> ids = filter.remaining(maps.jobs().keySet().stream().filter(id -> id != EpochMaps.FULL));
            ahead.keep(ids);
            return page(maps, ids, filter, query.getLimit());
        });
    }

    /** By name: the workers, and the masters that are not workers too. */
    public List<Node> nodes() {
        Map<String, Node> byName = new TreeMap<>();
        masters.get().forEach(master -> byName.put(master.getName(), master));
        read(maps -> maps.nodes().values()).stream()
                .map(bytes -> parse(Node.parser(), bytes))
                .forEach(node -> byName.merge(node.getName(), node, LiveView::asBoth));
        return List.copyOf(byName.values());
    }

    private static StoredJobs page(EpochMaps maps, List<Long> ids, JobFilter filter, int limit) {
        Page page = new Page(limit);
        for (List<Long> some : Lists.partition(ids, JOBS_PER_FETCH)) {
            Map<Long, byte[]> fetched = maps.jobs().getAll(new HashSet<>(some));
            for (Long id : some) {
                byte[] bytes = fetched.get(id);
                JobRecord job = bytes == null ? null : parse(JobRecord.parser(), bytes);
                if (job != null && filter.test(job) && !page.offer(withLiveTasks(maps, job))) {
                    return page.build();
                }
            }
        }
        return page.build();
    }

    private static Node asBoth(Node master, Node worker) {
        return worker.getReason().isEmpty()
                ? worker.toBuilder().setReason(master.getReason()).build()
                : worker;
    }

    private <T> T read(Function<EpochMaps, T> reader) {
        return tryRead(reader)
                .orElseThrow(() -> new BerthException(
                        ErrorCode.UNAVAILABLE, "a new leader is taking over. Try again in a moment."));
    }

    /** Empty if the maps were not whole to the end of the read, since a new leader empties the old ones. */
    private <T> Optional<T> tryRead(Function<EpochMaps, T> reader) {
        try {
            EpochMaps maps = EpochMaps.of(hazelcast, epoch.getAsLong());
            return Optional.of(reader.apply(maps)).filter(result -> maps.isFull());
        } catch (HazelcastException | HazelcastInstanceNotActiveException membersAreChanging) {
            return Optional.empty();
        }
    }

    private static Optional<StoredJob> plain(EpochMaps maps, JobRecord job) {
        return Optional.of(withLiveTasks(maps, job)).filter(stored -> stored.getTasksCount() == job.getNextTask());
    }

    private static Optional<StoredJob> array(EpochMaps maps, JobRecord job, FindJob find) {
        if (find.getDetail()) {
            return Optional.empty();
        }
        StoredJob.Builder stored = StoredJob.newBuilder().setJob(job);
        return find.getTarget().hasTask()
                ? task(maps, job, find.getTarget().getTask())
                        .map(task -> stored.addTasks(task).build())
                : Optional.of(stored.build());
    }

    private static StoredJob withLiveTasks(EpochMaps maps, JobRecord job) {
        StoredJob.Builder stored = StoredJob.newBuilder().setJob(job);
        for (int index = 0; !job.getSpec().hasArray() && index < job.getNextTask(); index++) {
            task(maps, job, index).ifPresent(stored::addTasks);
        }
        return stored.build();
    }

    private static Optional<TaskRecord> task(EpochMaps maps, JobRecord job, int index) {
        return Optional.ofNullable(maps.tasks().get(Ids.task(job.getId(), index)))
                .map(bytes -> parse(TaskRecord.parser(), bytes));
    }

    private static <T> T parse(Parser<T> parser, byte[] bytes) {
        try {
            return parser.parseFrom(bytes);
        } catch (InvalidProtocolBufferException impossible) {
            throw new IllegalStateException("an IMap holds a value that Berth did not write", impossible);
        }
    }
}
