package io.berth.verticles.scheduler;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.Batch;
import io.berth.api.bus.Committed;
import io.berth.api.v1.Job;
import io.berth.api.v1.ListJobsResponse;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Events;
import io.berth.scheduling.Decision;
import io.berth.scheduling.Scheduler;
import io.berth.service.jobs.JobViews;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * One epoch of leadership: a scheduler and its group commit. One batch is in flight at a time, and the commands that
 * arrive meanwhile share the next. It belongs to the scheduler verticle's event loop.
 */
final class Term {
    private static final int MAX_COMMANDS_PER_BATCH = 20_000;

    interface Command<T> {
        T run(Scheduler scheduler, long now);
    }

    private final long epoch;
    private final Scheduler scheduler;
    private final Context context;
    private final Bus bus;
    private final Clock clock;
    private final BiConsumer<Term, Throwable> onEnd;
    private final Alarm alarm;
    private Promise<Void> nextCommit = Promise.promise();
    private int waitingCommands;
    private boolean awaited;
    private boolean committing;
    private long commitBeganNanos;
    private boolean over;

    /** {@code onEnd} is called once, when memory can no longer be trusted to match the disk. */
    Term(long epoch, Scheduler scheduler, Context context, Bus bus, Clock clock, BiConsumer<Term, Throwable> onEnd) {
        this.epoch = epoch;
        this.scheduler = scheduler;
        this.context = context;
        this.bus = bus;
        this.clock = clock;
        this.onEnd = onEnd;
        this.alarm = new Alarm(context.owner(), clock, this::decideSoon);
    }

    long epoch() {
        return epoch;
    }

    /** For questions whose answer needs no commit. */
    Scheduler scheduler() {
        return scheduler;
    }

    /** How long the batch in flight has taken so far. */
    Duration timeInCommit() {
        return Duration.ofNanos(committing ? System.nanoTime() - commitBeganNanos : 0);
    }

    /** Runs the command now, and gives its result once all that it changed is durable and published. */
    <T> Future<T> execute(Command<T> command) {
        Future<T> result = executeUnawaited(command);
        awaited = true;
        return result;
    }

    /** For a sender who reads nothing back, so that its changes need only be durable. */
    <T> Future<T> executeUnawaited(Command<T> command) {
        if (over) {
            throw new BerthException(ErrorCode.UNAVAILABLE, "the leader has just changed. Try again.");
        }
        if (waitingCommands >= MAX_COMMANDS_PER_BATCH) {
            throw new BerthException(
                    ErrorCode.UNAVAILABLE, "the scheduler is waiting for its disk. Try again in a moment.");
        }
        T result;
        try {
            result = command.run(scheduler, clock.millis());
        } catch (BerthException refusal) {
            throw refusal;
        } catch (RuntimeException brokenInvariant) {
            end(brokenInvariant);
            throw brokenInvariant;
        }
        decideSoon();
        return nextCommit.future().map(durable -> result);
    }

    void decideSoon() {
        waitingCommands++;
        commitSoon();
    }

    private void commitSoon() {
        if (!committing && waitingCommands > 0) {
            committing = true;
            commitBeganNanos = System.nanoTime();
            context.runOnContext(turn -> commit());
        }
    }

    private void commit() {
        if (over) {
            return;
        }
        Promise<Void> thisCommit = nextCommit;
        nextCommit = Promise.promise();
        waitingCommands = 0;
        Future.succeededFuture()
                .compose(ready -> commit(scheduler.decide(clock.millis())))
                .onSuccess(durable -> {
                    committing = false;
                    thisCommit.complete();
                    commitSoon();
                })
                .onFailure(failure -> {
                    end(failure);
                    thisCommit.fail(failure);
                });
    }

    private Future<?> commit(Decision decision) {
        Batch batch = Batch.newBuilder()
                .setEpoch(epoch)
                .setChanges(decision.changes())
                .setUnawaited(!awaited)
                .build();
        awaited = false;
        alarm.set(decision.wakeTime());
        long sentNanos = System.nanoTime();
        return bus.request(Addresses.COMMIT, batch).onSuccess(durable -> {
            long commitNanos = System.nanoTime() - sentNanos;
            decision.orders().forEach(orders -> bus.send(Addresses.orders(orders.getNodeId()), orders));
            tellWatchers(decision, commitNanos);
        });
    }

    private void tellWatchers(Decision decision, long commitNanos) {
        // Heartbeats store nothing, and would make the disks look fast.
        if (decision.changes().toBuilder().clearNodeViews().build().getSerializedSize() == 0) {
            return;
        }
        bus.send(
                Events.COMMITTED,
                Committed.newBuilder()
                        .setHappenings(decision.happenings())
                        .setCommitNanos(commitNanos)
                        .setDispatchNanos(timeInCommit().toNanos())
                        .build());
        List<Job> ended = JobViews.endedIn(decision.changes());
        if (!ended.isEmpty()) {
            bus.send(
                    Events.JOBS_ENDED,
                    ListJobsResponse.newBuilder().addAllJobs(ended).build());
        }
    }

    void end(Throwable cause) {
        if (!over) {
            over = true;
            alarm.clear();
            onEnd.accept(this, cause);
            nextCommit.fail(cause);
        }
    }
}
