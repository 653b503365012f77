package io.berth.service.logs;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.records.AttemptRecord;
import io.berth.api.v1.JobState;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.LogPosition;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.service.calls.Loop;
import io.berth.service.calls.Sink;
import io.berth.service.jobs.JobOrTask;
import io.berth.service.jobs.JobWaiter;
import io.vertx.core.Future;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The logs of a whole gang, for one StreamLogs call: attempt by attempt, and within each all ranks at once. */
final class GangLogs {
    interface RankLogs {
        Future<Void> stream(JobOrTask rank, StreamLogsRequest request, Sink<LogChunk> chunks);
    }

    private final JobWaiter watch;
    private final RankLogs rankLogs;
    private final StreamLogsRequest request;
    private final Sink<LogChunk> chunks;
    private JobOrTask gang;
    private LogPosition position;

    GangLogs(JobWaiter watch, RankLogs rankLogs, StreamLogsRequest request, JobOrTask gang, Sink<LogChunk> chunks) {
        this.watch = watch;
        this.rankLogs = rankLogs;
        this.request = request;
        this.gang = gang;
        this.chunks = chunks;
        this.position = request.getResume().getAttempt() == 0 ? beginning() : request.getResume();
    }

    Future<Void> run() {
        return Loop.whileTrue(this::step);
    }

    private LogPosition beginning() {
        int latest = attemptNumbers(gang).max().orElse(0);
        LogPosition.Builder beginning = LogPosition.newBuilder()
                .setAttempt(request.getAttempt() != 0 ? request.getAttempt() : Math.max(1, latest));
        if (request.hasTailLines() && latest != 0) {
            beginning.setTailLines(request.getTailLines());
        }
        return beginning.build();
    }

    private Future<Boolean> step() {
        boolean pinned = request.getAttempt() != 0;
        OptionalInt attempt = attemptNumbers(gang)
                .filter(number -> number >= position.getAttempt())
                .min();
        if (attempt.isPresent() && attempt.getAsInt() == position.getAttempt()) {
            return streamAttempt().compose(done -> request.getFollow() && !pinned ? afterAttempt() : finished());
        }
        if (attempt.isPresent() && !pinned) {
            position = startOf(attempt.getAsInt());
            return Future.succeededFuture(true);
        }
        if (attempt.isEmpty() && request.getFollow() && !gang.hasEnded()) {
            JobOrTask before = gang;
            return chunks.write(LogChunk.getDefaultInstance())
                    .compose(sent -> refresh(current -> !current.equals(before)));
        }
        if (pinned) {
            throw new BerthException(
                    ErrorCode.NOT_FOUND,
                    "job " + gang.id() + " has no attempt " + Integer.toUnsignedString(request.getAttempt())
                            + "; `berth status " + gang.id() + "` lists them.");
        }
        if (!request.getFollow()) {
            String notice = "job " + gang.id() + (gang.hasEnded() ? " never started" : " has not started yet");
            return chunks.write(LogChunk.newBuilder().setNotice(notice).build()).map(false);
        }
        return finished();
    }

    private Future<Void> streamAttempt() {
        int size = gang.job().getSpec().getTaskCount();
        RankMerger merger = new RankMerger(position, size, chunks);
        List<Future<Void>> ranks = IntStream.range(0, size)
                .mapToObj(rank -> streamRank(rank, merger))
                .toList();
        // A reader who will not come back for more is owed the other ranks, whatever becomes of one.
        Future<?> all = request.getFollow() ? Future.all(ranks) : Future.join(ranks);
        return all.andThen(done -> merger.close()).mapEmpty();
    }

    private Future<Void> streamRank(int rank, RankMerger merger) {
        StreamLogsRequest.Builder part = request.toBuilder()
                .setAttempt(position.getAttempt())
                .setResume(merger.positionOf(rank))
                .clearTailLines();
        if (position.hasTailLines()) {
            part.setTailLines(position.getTailLines());
        }
        return Future.succeededFuture()
                .compose(ready -> rankLogs.stream(gang.rank(rank), part.build(), chunk -> merger.write(rank, chunk)))
                // A rank may have no record of an attempt that it had no part in.
                .recover(failure -> failure instanceof BerthException refusal && refusal.code() == ErrorCode.NOT_FOUND
                        ? Future.succeededFuture()
                        : Future.failedFuture(failure))
                .compose(done -> merger.finish(rank), failure -> {
                    merger.abandon(rank);
                    return Future.failedFuture(failure);
                });
    }

    private Future<Boolean> afterAttempt() {
        int ended = position.getAttempt();
        position = startOf(ended + 1);
        // The ranks' ends may have been read a moment before the gang's fate.
        Predicate<JobOrTask> settled = current ->
                current.state() != JobState.RUNNING || attemptNumbers(current).anyMatch(number -> number > ended);
        return refresh(settled).compose(refreshed -> {
            if (gang.hasEnded() && attemptNumbers(gang).noneMatch(number -> number > ended)) {
                return finished();
            }
            String notice = "attempt " + ended + " of job " + gang.id() + " did not complete; starting all ranks again";
            return chunks.write(LogChunk.newBuilder()
                            .setNotice(notice)
                            .setNext(position)
                            .build())
                    .map(true);
        });
    }

    private Future<Boolean> refresh(Predicate<JobOrTask> condition) {
        return watch.await(gang.ref(), condition, LogStreamer.QUIET).map(current -> {
            gang = current;
            return true;
        });
    }

    private static IntStream attemptNumbers(JobOrTask gang) {
        return gang.stored().getTasksList().stream()
                .flatMap(rank -> rank.getAttemptsList().stream())
                .mapToInt(AttemptRecord::getNumber);
    }

    private static LogPosition startOf(int attempt) {
        return LogPosition.newBuilder().setAttempt(attempt).build();
    }

    private static Future<Boolean> finished() {
        return Future.succeededFuture(false);
    }
}
