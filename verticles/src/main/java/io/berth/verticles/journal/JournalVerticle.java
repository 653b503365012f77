package io.berth.verticles.journal;

import static io.berth.cluster.bus.Addresses.NOTHING;

import com.google.protobuf.Empty;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.Batch;
import io.berth.api.bus.JobIds;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.StoredJobs;
import io.berth.api.records.StoredJob;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.store.Disk;
import io.berth.store.History;
import io.berth.store.Proposer;
import io.berth.store.Publisher;
import io.berth.store.StoreException;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.WorkerExecutor;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** Puts the master's disk on the bus. One thread commits and then publishes, in order; another answers queries. */
public final class JournalVerticle extends VerticleBase {
    private final Bus bus;
    private final Disk disk;
    private final History history;
    private final Publisher publisher;
    private final Consumer<Throwable> onFatal;

    public JournalVerticle(Bus bus, Disk disk, History history, Publisher publisher, Consumer<Throwable> onFatal) {
        this.bus = bus;
        this.disk = disk;
        this.history = history;
        this.publisher = publisher;
        this.onFatal = onFatal;
    }

    @Override
    public Future<?> start() {
        WorkerExecutor writer = vertx.createSharedWorkerExecutor("berth-journal", 1);
        WorkerExecutor reader = vertx.createSharedWorkerExecutor("berth-history", 1);
        Proposer proposer = new Proposer(
                1,
                0,
                (master, request) -> run(writer, () -> disk.handle(request)).toCompletionStage());
        vertx.setPeriodic(1000, timer -> proposer.tend());
        return Future.all(
                bus.serve(
                        Addresses.TAKE_OVER,
                        nothing -> Future.fromCompletionStage(proposer.takeOver(), context)
                                .compose(live -> run(writer, () -> begin(live)))),
                bus.serve(
                        Addresses.COMMIT,
                        batch -> Future.fromCompletionStage(proposer.commit(batch), context)
                                .compose(done -> run(writer, () -> publish(batch)))),
                bus.serve(Addresses.QUERY_JOBS, query -> run(reader, () -> history.jobs(query))),
                bus.serve(
                        Addresses.FIND_JOB,
                        find -> run(reader, () -> history.job(find).orElseThrow(() -> unknown(find.getTarget())))),
                bus.serve(
                        Addresses.FIND_REVIVAL,
                        target -> run(reader, () -> history.revival(target).orElseThrow(() -> unknown(target)))),
                bus.serve(Addresses.FIND_STATES, ids -> run(reader, () -> history.states(ids.getIdsList()))),
                bus.serve(
                        Addresses.FIND_BY_KEY,
                        find -> run(reader, () -> found(history.jobWithKey(find.getOwner(), find.getKey())))),
                bus.serve(
                        Addresses.FIND_EXPIRED,
                        find -> run(reader, () -> ids(history.endedBefore(find.getTime(), find.getLimit())))));
    }

    private Batch begin(Batch liveRecords) {
        publisher.begin(liveRecords);
        return liveRecords;
    }

    private Empty publish(Batch batch) {
        publisher.publish(batch);
        Set<Long> changed = new LinkedHashSet<>();
        batch.getChanges().getJobsList().forEach(job -> changed.add(job.getId()));
        batch.getChanges().getTasksList().forEach(task -> changed.add(task.getJob()));
        if (!changed.isEmpty()) {
            bus.publish(Addresses.JOBS_CHANGED, ids(changed));
        }
        return NOTHING;
    }

    private <T> Future<T> run(WorkerExecutor thread, Callable<T> work) {
        return thread.executeBlocking(work, false).recover(failure -> Future.failedFuture(classify(failure)));
    }

    /** A full disk refuses until it has room. After any other disk error nothing that the disk says can be trusted. */
    private Throwable classify(Throwable failure) {
        if (!(failure instanceof StoreException store)) {
            return failure;
        }
        if (!store.isDiskFull()) {
            onFatal.accept(store);
        }
        return new BerthException(
                store.isDiskFull() ? ErrorCode.DISK_FULL : ErrorCode.UNAVAILABLE, String.valueOf(store.getMessage()));
    }

    private static StoredJobs found(Optional<StoredJob> job) {
        return StoredJobs.newBuilder().addAllJobs(job.stream().toList()).build();
    }

    private static BerthException unknown(JobRef target) {
        return new BerthException(
                ErrorCode.NOT_FOUND,
                "there is no job " + target.getJob() + ". `berth jobs --all` lists the jobs that history still keeps.");
    }

    private static JobIds ids(Iterable<Long> ids) {
        return JobIds.newBuilder().addAllIds(ids).build();
    }
}
