package io.berth.verticles.worker;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptId;
import io.berth.api.v1.LogStream;
import io.berth.runner.logs.LogFiles;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Serves pieces of logs. Jobs write their files directly and tell nobody, so while a reader waits the files are looked
 * at, often at first and then ten times a second. It belongs to the worker verticle's context.
 */
final class LogReader {
    private static final int PIECE_BYTES = 256 << 10;
    private static final long FIRST_PAUSE_MS = 4;
    private static final long LONGEST_PAUSE_MS = 100;

    private final Vertx vertx;
    private final LogFiles logs;
    private final Predicate<AttemptId> isRunning;

    LogReader(Vertx vertx, LogFiles logs, Predicate<AttemptId> isRunning) {
        this.vertx = vertx;
        this.logs = logs;
        this.isRunning = isRunning;
    }

    Future<LogRead> read(ReadLog request) {
        return read(request, request.getWaitMs(), FIRST_PAUSE_MS);
    }

    private Future<LogRead> read(ReadLog request, long remainingMs, long pauseMs) {
        boolean running = isRunning.test(request.getId());
        return vertx.executeBlocking(() -> readNow(request).setRunning(running).build(), false)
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

    private LogRead.Builder readNow(ReadLog request) {
        try {
            return LogRead.newBuilder()
                    .setMissing(!logs.exists(request.getId()))
                    .setStdout(piece(request, LogStream.STDOUT, request.getStdoutOffset()))
                    .setStderr(piece(request, LogStream.STDERR, request.getStderrOffset()));
        } catch (IOException failure) {
            throw new BerthException(
                    ErrorCode.INTERNAL, "the log cannot be read: " + failure + ". Check the node's disk.");
        }
    }

    private LogRead.Piece piece(ReadLog request, LogStream stream, long askedOffset) throws IOException {
        if (request.getStream() != stream && request.getStream() != LogStream.LOG_STREAM_UNSPECIFIED) {
            return LogRead.Piece.newBuilder().setOffset(askedOffset).build();
        }
        AttemptId id = request.getId();
        long size = logs.size(id, stream);
        long offset = switch (request.getTailCase()) {
            case TAIL_LINES ->
                logs.tailOffset(id, stream, request.getTailLines() < 0 ? Integer.MAX_VALUE : request.getTailLines());
            case TAIL_BYTES -> Math.max(0, size - request.getTailBytes());
            // A log that is shorter than what was read from it has been truncated by its job.
            case TAIL_NOT_SET -> askedOffset > size ? 0 : askedOffset;
        };
        LogRead.Piece.Builder piece =
                LogRead.Piece.newBuilder().setOffset(offset).setSize(size);
        if (offset < size) {
            piece.setData(logs.read(id, stream, offset, (int) Math.min(size - offset, PIECE_BYTES)));
        }
        return piece.build();
    }
}
