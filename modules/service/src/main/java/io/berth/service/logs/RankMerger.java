package io.berth.service.logs;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.LogPosition;
import io.berth.api.v1.LogStream;
import io.berth.service.calls.Checks;
import io.berth.service.calls.Sink;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Merges the ranks' logs of one attempt into whole, prefixed lines. The start of a line is held back until its end
 * comes, and each position that is sent points before what is held, so a reader who resumes loses and repeats nothing.
 *
 * <p>A line too long to hold is sent as it comes, and the other ranks wait until it ends or its rank falls quiet.
 */
final class RankMerger {
    static final int HELD_BYTES = 64 << 10;
    private static final int NOBODY = PrefixedLines.NOBODY;

    /** One of the two streams, of all ranks. */
    private record Lane(LogStream stream, PrefixedLines lines, List<ByteString> held) {}

    private final LogPosition start;
    private final Sink<LogChunk> chunks;
    private final LogPosition[] received;
    private final Lane stdout;
    private final Lane stderr;
    private int speaker = NOBODY;
    private LogStream speakersStream = LogStream.STDOUT;
    private Promise<Void> nextTurn = Promise.promise();
    private boolean closed;

    RankMerger(LogPosition start, int size, Sink<LogChunk> chunks) {
        Checks.require(
                start.getRanksCount() == 0 || start.getRanksCount() == size,
                "resume must be the `next` of a chunk that was received.");
        this.start = start;
        this.chunks = chunks;
        this.received = new LogPosition[size];
        Arrays.setAll(
                received, rank -> start.getRanksCount() == 0 ? LogPosition.getDefaultInstance() : start.getRanks(rank));
        this.stdout = lane(LogStream.STDOUT, start.hasStdoutOpenRank() ? start.getStdoutOpenRank() : NOBODY, size);
        this.stderr = lane(LogStream.STDERR, start.hasStderrOpenRank() ? start.getStderrOpenRank() : NOBODY, size);
    }

    LogPosition positionOf(int rank) {
        return LogPosition.newBuilder()
                .setAttempt(received[rank].getAttempt())
                .setStdoutOffset(received[rank].getStdoutOffset()
                        - stdout.held().get(rank).size())
                .setStderrOffset(received[rank].getStderrOffset()
                        - stderr.held().get(rank).size())
                .build();
    }

    /** Each rank writes one chunk at a time. */
    Future<Void> write(int rank, LogChunk chunk) {
        if (!chunk.getNotice().isEmpty()) {
            // What follows a notice may not continue what came before it.
            return finish(rank).compose(sent -> {
                advance(rank, chunk);
                return send(LogChunk.newBuilder().setNotice(chunk.getNotice()));
            });
        }
        if (chunk.getData().isEmpty()) {
            advance(rank, chunk);
            abandon(rank);
            return send(LogChunk.newBuilder());
        }
        return inTurn(rank, () -> writeData(rank, chunk));
    }

    /** Sends the rank's unfinished lines, and ends them. */
    Future<Void> finish(int rank) {
        return inTurn(rank, () -> flush(stdout, rank))
                .compose(sent -> inTurn(rank, () -> flush(stderr, rank)))
                .andThen(done -> abandon(rank));
    }

    /** The others need no longer wait for the rest of this rank's line. */
    void abandon(int rank) {
        if (speaker == rank) {
            speaker = NOBODY;
            Promise<Void> turn = nextTurn;
            nextTurn = Promise.promise();
            turn.complete();
        }
    }

    /** Fails every later write, which is what stops the ranks that still run. */
    void close() {
        closed = true;
    }

    private Future<Void> writeData(int rank, LogChunk chunk) {
        advance(rank, chunk);
        Lane lane = chunk.getStream() == LogStream.STDERR ? stderr : stdout;
        byte[] bytes = lane.held().get(rank).concat(chunk.getData()).toByteArray();
        int complete = PrefixedLines.completeLength(bytes);
        boolean continuing = speaker == rank && speakersStream == lane.stream();
        boolean endless = bytes.length - complete > HELD_BYTES || (continuing && complete == 0);
        int length = endless ? bytes.length : complete;
        lane.held().set(rank, ByteString.copyFrom(bytes, length, bytes.length - length));
        if (endless) {
            speaker = rank;
            speakersStream = lane.stream();
        }
        Future<Void> sent = send(lane, lane.lines().add(rank, Arrays.copyOf(bytes, length)));
        if (continuing && !endless) {
            abandon(rank);
        }
        return sent;
    }

    private Future<Void> flush(Lane lane, int rank) {
        ByteString rest = lane.lines().add(rank, lane.held().get(rank).toByteArray());
        lane.held().set(rank, ByteString.EMPTY);
        ByteString ended = rest.concat(lane.lines().end(rank));
        return ended.isEmpty() ? Future.succeededFuture() : send(lane, ended);
    }

    private Future<Void> inTurn(int rank, Supplier<Future<Void>> action) {
        return speaker == NOBODY || speaker == rank
                ? action.get()
                : nextTurn.future().compose(turn -> inTurn(rank, action));
    }

    private void advance(int rank, LogChunk chunk) {
        if (chunk.hasNext()) {
            received[rank] = chunk.getNext();
        }
    }

    private Future<Void> send(Lane lane, ByteString data) {
        return send(LogChunk.newBuilder().setStream(lane.stream()).setData(data));
    }

    private Future<Void> send(LogChunk.Builder chunk) {
        if (closed) {
            return Future.failedFuture(new BerthException(ErrorCode.UNAVAILABLE, "the call has ended."));
        }
        LogPosition.Builder next =
                start.toBuilder().clearRanks().clearStdoutOpenRank().clearStderrOpenRank();
        IntStream.range(0, received.length).forEach(rank -> next.addRanks(positionOf(rank)));
        stdout.lines().openRank().ifPresent(next::setStdoutOpenRank);
        stderr.lines().openRank().ifPresent(next::setStderrOpenRank);
        return chunks.write(chunk.setNext(next).build());
    }

    private static Lane lane(LogStream stream, int openRank, int size) {
        return new Lane(
                stream, new PrefixedLines(openRank), new ArrayList<>(Collections.nCopies(size, ByteString.EMPTY)));
    }
}
