package io.berth.verticles.bridge;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Pilots;
import io.berth.api.bus.LogCopied;
import io.berth.api.bus.LogCopy;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptId;
import io.berth.config.Retention;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes pilots' logs as they come, and serves them as a worker would. It belongs to the bridge's event loop. */
final class LogMirror {
    private static final Logger LOG = LoggerFactory.getLogger(LogMirror.class);
    private static final int DISK_THREADS = 4;

    private final Vertx vertx;
    private final LogCopies copies;

    /** Its own threads, so that a slow disk holds up only logs. Writes and sweeps keep their order. */
    private final WorkerExecutor disk;

    private final Map<String, Set<AttemptId>> runningByPilot = new HashMap<>();
    private final SetMultimap<String, Promise<Void>> readersByPilot = HashMultimap.create();

    LogMirror(Vertx vertx, LogCopies copies) {
        this.vertx = vertx;
        this.copies = copies;
        this.disk = vertx.createSharedWorkerExecutor("berth-pilot-logs", DISK_THREADS);
    }

    /** The session keeps the set up to date, and calls {@link #wake} when an attempt has ended. */
    void attach(String pilot, Set<AttemptId> running) {
        runningByPilot.put(pilot, running);
    }

    void detach(String pilot) {
        runningByPilot.remove(pilot);
        wake(pilot);
    }

    void wake(String pilot) {
        readersByPilot.removeAll(pilot).forEach(Promise::tryComplete);
    }

    Future<LogCopied> write(String pilot, LogCopy log) {
        return onDisk(() -> copies.write(pilot, log), true).andThen(written -> wake(pilot));
    }

    /** Waits for the pilot's next news if there is nothing yet. */
    Future<LogRead> read(ReadLog request) {
        String pilot = Pilots.nameIn(request.getNodeId());
        boolean running = runningByPilot.getOrDefault(pilot, Set.of()).contains(request.getId());
        Future<LogRead> now = onDisk(
                () -> copies.read(pilot, request).toBuilder()
                        .setRunning(running)
                        .build(),
                false);
        if (!running || request.getWaitMs() <= 0) {
            return now;
        }
        long began = System.nanoTime();
        Promise<Void> news = Promise.promise();
        readersByPilot.put(pilot, news);
        long timer = vertx.setTimer(request.getWaitMs(), fired -> news.tryComplete());
        return now.compose(log -> log.getStdout().getData().isEmpty()
                                && log.getStderr().getData().isEmpty()
                        ? news.future().compose(woken -> read(withLessWait(request, System.nanoTime() - began)))
                        : Future.succeededFuture(log))
                .andThen(done -> {
                    vertx.cancelTimer(timer);
                    readersByPilot.remove(pilot, news);
                });
    }

    void expireAfter(Duration keep, Clock clock) {
        Retention.sweepInterval(keep)
                .ifPresent(interval -> vertx.setPeriodic(
                        Retention.FIRST_SWEEP_MS,
                        interval.toMillis(),
                        timer -> expire(clock.instant().minus(keep))));
    }

    private void expire(Instant before) {
        Set<AttemptId> running =
                runningByPilot.values().stream().flatMap(Set::stream).collect(Collectors.toSet());
        onDisk(
                        () -> {
                            copies.expire(before, running);
                            return true;
                        },
                        true)
                .onFailure(failure -> LOG.warn("Old logs of pilots could not be removed: {}", failure.getMessage()));
    }

    private static ReadLog withLessWait(ReadLog request, long waitedNanos) {
        long waitMs = request.getWaitMs() - TimeUnit.NANOSECONDS.toMillis(waitedNanos) - 1;
        return request.toBuilder().setWaitMs((int) Math.max(0, waitMs)).build();
    }

    private <T> Future<T> onDisk(Callable<T> work, boolean inOrder) {
        return disk.executeBlocking(work, inOrder)
                .recover(failure -> Future.failedFuture(
                        failure instanceof IOException
                                ? new BerthException(
                                        ErrorCode.INTERNAL,
                                        "a pilot's log cannot be read or written on its pool's node: " + failure + ".")
                                : failure));
    }
}
