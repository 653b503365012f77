package io.berth.verticles.worker;

import com.google.common.base.Throwables;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptId;
import io.berth.runner.accounts.AccountSupervisors;
import io.berth.runner.logs.LogFiles;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/**
 * Serves pieces of logs. Jobs write their files directly and tell nobody, so while a reader waits the files are looked
 * at, often at first and then ten times a second. It belongs to the worker verticle's context.
 */
final class LogReader {
    private static final long FIRST_PAUSE_MS = 4;
    private static final long LONGEST_PAUSE_MS = 100;

    private final Vertx vertx;
    private final LogFiles logs;
    private final AccountSupervisors supervisors;
    private final Predicate<AttemptId> isRunning;

    LogReader(Vertx vertx, LogFiles logs, AccountSupervisors supervisors, Predicate<AttemptId> isRunning) {
        this.vertx = vertx;
        this.logs = logs;
        this.supervisors = supervisors;
        this.isRunning = isRunning;
    }

    Future<LogRead> read(ReadLog request) {
        return read(request, request.getWaitMs(), FIRST_PAUSE_MS);
    }

    private Future<LogRead> read(ReadLog request, long remainingMs, long pauseMs) {
        boolean running = isRunning.test(request.getId());
        return readNow(request)
                .map(log -> log.toBuilder().setRunning(running).build())
                .compose(log -> {
                    boolean empty = log.getStdout().getData().isEmpty()
                            && log.getStderr().getData().isEmpty();
                    if (!empty || !running || remainingMs <= 0) {
                        return Future.succeededFuture(log);
                    }
                    return vertx.timer(pauseMs, TimeUnit.MILLISECONDS)
                            .compose(fired ->
                                    read(request, remainingMs - pauseMs, Math.min(pauseMs * 2, LONGEST_PAUSE_MS)));
                });
    }

    private Future<LogRead> readNow(ReadLog request) {
        return supervisors
                .readLog(request)
                .map(asOwner -> Future.fromCompletionStage(asOwner, vertx.getOrCreateContext())
                        .recover(failure -> Future.failedFuture(unreadableByOwner(request, failure))))
                .orElseGet(() -> vertx.executeBlocking(() -> readOwn(request), false));
    }

    private LogRead readOwn(ReadLog request) {
        try {
            return logs.read(request);
        } catch (IOException failure) {
            throw new BerthException(
                    ErrorCode.INTERNAL, "the log cannot be read: " + failure + ". Check the node's disk.");
        }
    }

    private static BerthException unreadableByOwner(ReadLog request, Throwable failure) {
        Throwable cause = Throwables.getRootCause(failure);
        return cause instanceof TimeoutException
                ? new BerthException(
                        ErrorCode.UNAVAILABLE,
                        "the supervisor for the account " + request.getOwner()
                                + " does not answer. Try again in a moment.")
                : new BerthException(
                        ErrorCode.INTERNAL,
                        "the log cannot be read as " + request.getOwner() + ": " + cause.getMessage()
                                + ". Check that account's files on the node.");
    }
}
