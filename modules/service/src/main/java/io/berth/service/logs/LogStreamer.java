package io.berth.service.logs;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Exits;
import io.berth.api.Ids;
import io.berth.api.Text;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.Exit;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.LogPosition;
import io.berth.api.v1.LogStream;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.service.calls.Loop;
import io.berth.service.calls.Sink;
import io.berth.service.jobs.JobOrTask;
import io.berth.service.jobs.JobWaiter;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The logs of one task, for one StreamLogs call. It asks the worker for the next piece only when the client has taken the last, so a slow reader
 * costs one piece of memory.
 *
 * <p>An attempt's log is complete only when a read finds nothing and the attempt had ended before that read began.
 */
final class LogStreamer {
    /** The longest silence. A chunk after it shows the client that the node lives, and the node that the client does. */
    static final Duration QUIET = Duration.ofSeconds(5);

    /** With {@link #QUIET} between them, enough for a node to restart. */
    private static final int TRIES_OF_A_SILENT_NODE = 4;

    private static final Future<Boolean> GO_ON = Future.succeededFuture(true);
    private static final Future<Boolean> FINISHED = Future.succeededFuture(false);

    private final Bus bus;
    private final JobWaiter watch;
    private final LogPace pace;
    private final LogPieces pieces;
    private final StreamLogsRequest request;
    private final Sink<LogChunk> chunks;
    private final LogPosition.Builder position;
    private JobOrTask subject;
    private boolean tailPending;
    private int unanswered;
    private long backlog;

    /** To be said once there is a next attempt. */
    private String retryNotice = "";

    /** The sizes at the first read. A reader that does not follow stops there, or it could chase a busy job for ever. */
    private @Nullable LogPosition firstEnd;

    LogStreamer(
            Bus bus,
            JobWaiter watch,
            LogPace pace,
            LogPieces pieces,
            StreamLogsRequest request,
            JobOrTask subject,
            Sink<LogChunk> chunks) {
        this.bus = bus;
        this.watch = watch;
        this.pace = pace;
        this.pieces = pieces;
        this.request = request;
        this.subject = subject;
        this.chunks = chunks;
        this.position = request.getResume().toBuilder();
        this.tailPending = request.hasTailLines() && position.getAttempt() == 0;
        if (position.getStdoutOffset() < 0 || position.getStderrOffset() < 0) {
            throw new BerthException(ErrorCode.BAD_REQUEST, "resume must be the `next` of a chunk that was received.");
        }
    }

    Future<Void> run() {
        if (position.getAttempt() == 0) {
            int latest = attempts().isEmpty()
                    ? 1
                    : attempts().get(attempts().size() - 1).getNumber();
            position.setAttempt(request.getAttempt() != 0 ? request.getAttempt() : latest);
            tailPending &= !attempts().isEmpty();
        }
        return Loop.whileTrue(this::step);
    }

    private Future<Boolean> step() {
        boolean pinned = request.getAttempt() != 0;
        Optional<AttemptRecord> attempt = attempts().stream()
                .filter(each ->
                        pinned ? each.getNumber() == position.getAttempt() : each.getNumber() >= position.getAttempt())
                .findFirst();
        if (attempt.isPresent() && !retryNotice.isEmpty()) {
            String sentence = retryNotice;
            retryNotice = "";
            return notice(sentence).map(true);
        }
        if (attempt.isPresent()) {
            position.setAttempt(attempt.get().getNumber());
            return pieces.send(backlog, maxBytes -> read(attempt.get(), maxBytes));
        }
        boolean ended = subject.hasEnded();
        boolean passed = attempts().stream().anyMatch(each -> each.getNumber() > position.getAttempt());
        if (request.getFollow() && !ended && !passed) {
            return awaitChange();
        }
        if (pinned) {
            throw new BerthException(
                    ErrorCode.NOT_FOUND,
                    "job " + id() + " has no attempt " + Integer.toUnsignedString(request.getAttempt())
                            + "; it has had " + Text.count(attempts().size(), "attempt") + ".");
        }
        if (attempts().isEmpty() && !request.getFollow()) {
            return notice("job " + id() + (ended ? " never started" : " has not started yet"))
                    .map(false);
        }
        return FINISHED;
    }

    private Future<Boolean> read(AttemptRecord attempt, int maxBytes) {
        Duration wait = request.getFollow() && !attempt.hasExit() && !tailPending ? QUIET : Duration.ZERO;
        ReadLog.Builder read = ReadLog.newBuilder()
                .setId(Ids.attempt(subject.job().getId(), subject.index().orElse(0), attempt.getNumber()))
                .setOwner(subject.job().getOwner())
                .setNodeId(attempt.getNodeId())
                .setStreamValue(request.getStreamValue())
                .setStdoutOffset(position.getStdoutOffset())
                .setStderrOffset(position.getStderrOffset())
                .setMaxBytes(maxBytes)
                .setWaitMs((int) wait.toMillis());
        if (tailPending) {
            read.setTailLines(request.getTailLines());
        }
        return bus.request(Addresses.logs(attempt.getNodeId()), read.build(), wait)
                .compose(log -> onRead(attempt, log), failure -> onFailedRead(attempt, failure));
    }

    private Future<Boolean> onRead(AttemptRecord attempt, LogRead log) {
        unanswered = 0;
        if (log.getMissing() && attempt.hasExit() && attempt.getPid() != 0) {
            return sendKeptTails(attempt, "have expired or were removed").compose(sent -> afterAttempt(attempt));
        }
        return send(log).compose(sent -> keepPace(log)).compose(rested -> next(attempt, log));
    }

    private Future<Void> keepPace(LogRead log) {
        long stdout = excess(log.getStdout(), position.getStdoutOffset());
        long stderr = excess(log.getStderr(), position.getStderrOffset());
        position.setStdoutOffset(position.getStdoutOffset() + stdout)
                .setStderrOffset(position.getStderrOffset() + stderr);
        Future<Void> told = stdout + stderr == 0
                ? Future.succeededFuture()
                : notice("skipped " + (stdout + stderr) + " bytes to keep up with job " + id());
        return told.compose(sent -> pace.restAfter(
                log.getStdout().getData().size() + log.getStderr().getData().size()));
    }

    /** A stream that was not asked for comes with no data. */
    private long excess(LogRead.Piece piece, long offset) {
        return piece.getData().isEmpty() ? 0 : pace.excess(piece.getSize() - offset);
    }

    /** A running attempt's node is waited for, since it either returns or is given up, which ends the attempt. */
    private Future<Boolean> onFailedRead(AttemptRecord attempt, Throwable failure) {
        if (!(failure instanceof BerthException refusal) || refusal.code() != ErrorCode.UNAVAILABLE) {
            return Future.failedFuture(failure);
        }
        String where = "are on " + attempt.getNode() + ", which is not answering";
        unanswered++;
        backlog = 0;
        boolean givenUp = attempt.getExit().getKind() == Exit.Kind.UNKNOWN || unanswered >= TRIES_OF_A_SILENT_NODE;
        if (attempt.hasExit() && (givenUp || !request.getFollow())) {
            unanswered = 0;
            return sendKeptTails(attempt, where).compose(sent -> afterAttempt(attempt));
        }
        if (!request.getFollow()) {
            throw new BerthException(ErrorCode.UNAVAILABLE, "the logs of job " + id() + " " + where + ".");
        }
        return unanswered == 2
                ? notice("the logs of job " + id() + " " + where + "; waiting for it")
                        .compose(sent -> awaitChange())
                : awaitChange();
    }

    private Future<Boolean> next(AttemptRecord attempt, LogRead log) {
        if (firstEnd == null) {
            firstEnd = LogPosition.newBuilder()
                    .setStdoutOffset(log.getStdout().getSize())
                    .setStderrOffset(log.getStderr().getSize())
                    .build();
        }
        backlog = Math.max(
                log.getStdout().getSize() - position.getStdoutOffset(),
                log.getStderr().getSize() - position.getStderrOffset());
        boolean empty =
                log.getStdout().getData().isEmpty() && log.getStderr().getData().isEmpty();
        if (!request.getFollow()) {
            return empty || hasReached(firstEnd) ? FINISHED : GO_ON;
        }
        if (!empty) {
            return GO_ON;
        }
        if (attempt.hasExit()) {
            return afterAttempt(attempt);
        }
        return log.getRunning() ? chunks.write(chunk().build()).map(true) : awaitChange();
    }

    private Future<Boolean> afterAttempt(AttemptRecord attempt) {
        if (!request.getFollow() || request.getAttempt() != 0) {
            return FINISHED;
        }
        position.clearStdoutOffset().clearStderrOffset().setAttempt(attempt.getNumber() + 1);
        tailPending = false;
        boolean latest = attempt.equals(attempts().get(attempts().size() - 1));
        if (latest && subject.hasEnded()) {
            return FINISHED;
        }
        String sentence = "attempt " + attempt.getNumber() + " of job " + id() + " "
                + Exits.describe(attempt.getExit(), attempt.getNode()) + "; trying again";
        if (latest && subject.state() == JobState.RUNNING) {
            // A rank that has ended before the others: their gang's fate is still open.
            retryNotice = sentence;
            return GO_ON;
        }
        return notice(sentence).map(true);
    }

    private Future<Boolean> awaitChange() {
        JobOrTask before = subject;
        return chunks.write(chunk().build())
                .compose(sent -> watch.await(subject.ref(), current -> !current.equals(before), QUIET))
                .map(current -> {
                    subject = current;
                    return true;
                });
    }

    private Future<Void> send(LogRead log) {
        boolean truncated = log.getStdout().getOffset() < position.getStdoutOffset()
                || log.getStderr().getOffset() < position.getStderrOffset();
        position.setStdoutOffset(log.getStdout().getOffset())
                .setStderrOffset(log.getStderr().getOffset());
        boolean tailFound = tailPending;
        tailPending = false;
        Future<Void> first = Future.succeededFuture();
        if (truncated) {
            first = notice(
                    "job " + id() + " truncated its own log, as `> /dev/stdout` does; reading it from the start");
        } else if (tailFound) {
            first = chunks.write(chunk().build());
        }
        return first.compose(sent -> send(LogStream.STDOUT, log.getStdout().getData()))
                .compose(sent -> send(LogStream.STDERR, log.getStderr().getData()));
    }

    private Future<Void> send(LogStream stream, ByteString data) {
        boolean wanted = request.getStream() == stream || request.getStream() == LogStream.LOG_STREAM_UNSPECIFIED;
        if (data.isEmpty() || !wanted) {
            return Future.succeededFuture();
        }
        if (stream == LogStream.STDOUT) {
            position.setStdoutOffset(position.getStdoutOffset() + data.size());
        } else {
            position.setStderrOffset(position.getStderrOffset() + data.size());
        }
        return chunks.write(chunk().setStream(stream).setData(data).build());
    }

    private Future<Void> sendKeptTails(AttemptRecord attempt, String fate) {
        String gone = "the logs of job " + id() + " " + fate;
        if (position.getStdoutOffset() > 0 || position.getStderrOffset() > 0) {
            return notice(gone);
        }
        tailPending = false;
        return notice(gone + "; only their ends are kept")
                .compose(sent -> send(LogStream.STDOUT, attempt.getStdoutTail()))
                .compose(sent -> send(LogStream.STDERR, attempt.getStderrTail()));
    }

    private boolean hasReached(LogPosition end) {
        return position.getStdoutOffset() >= end.getStdoutOffset()
                && position.getStderrOffset() >= end.getStderrOffset();
    }

    private Future<Void> notice(String sentence) {
        return chunks.write(chunk().setNotice(sentence).build());
    }

    private LogChunk.Builder chunk() {
        // Until the tail has been found, the offsets say nothing.
        return attempts().isEmpty() || tailPending
                ? LogChunk.newBuilder()
                : LogChunk.newBuilder().setNext(position);
    }

    private List<AttemptRecord> attempts() {
        return subject.task().map(TaskRecord::getAttemptsList).orElse(List.of());
    }

    private String id() {
        return subject.id();
    }
}
