package io.berth.service.tasch;

import com.google.protobuf.ByteString;
import io.berth.api.Limits;
import io.berth.api.v1.Attempt;
import io.berth.api.v1.LogPosition;
import io.berth.api.v1.LogStream;
import io.berth.api.v1.StreamLogsRequest;
import io.vertx.core.Future;

/** What an ended attempt printed, as the text of one message. */
final class Stdout {
    /** Even if each byte becomes a three-byte replacement character, the answer is within a client's default 4 MiB. */
    private static final int MOST_BYTES = 1 << 20;

    private final BerthCalls calls;
    private final StreamLogsRequest request;
    private long size;
    private ByteString bytes = ByteString.EMPTY;

    private Stdout(BerthCalls calls, Attempt attempt) {
        this.calls = calls;
        this.request = StreamLogsRequest.newBuilder()
                .setId(attempt.getTask())
                .setAttempt(attempt.getNumber())
                .setStream(LogStream.STDOUT)
                .build();
    }

    /** The end that is kept with the job is all of a short output, and is empty for a caller who may not read it. */
    static Future<String> of(BerthCalls calls, Attempt attempt) {
        ByteString kept = attempt.getStdoutTail();
        if (kept.size() < Limits.KEPT_TAIL_BYTES || !attempt.getSettledBy().isEmpty()) {
            return Future.succeededFuture(kept.toStringUtf8());
        }
        Stdout log = new Stdout(calls, attempt);
        return log.measure().compose(measured -> log.readEnd());
    }

    /** A tail of no lines begins at the log's size. */
    private Future<Void> measure() {
        return calls.logs(request.toBuilder().setTailLines(0), chunk -> {
            size = Math.max(size, chunk.getNext().getStdoutOffset());
            return Future.succeededFuture();
        });
    }

    private Future<String> readEnd() {
        long skipped = Math.max(0, size - MOST_BYTES);
        LogPosition.Builder start =
                LogPosition.newBuilder().setAttempt(request.getAttempt()).setStdoutOffset(skipped);
        String heading = skipped == 0 ? "" : "[" + skipped + " earlier bytes are left out; `berth logs` has them]\n";
        return calls.logs(request.toBuilder().setResume(start), chunk -> {
                    ByteString data = chunk.getData();
                    bytes = bytes.concat(data.substring(0, Math.min(data.size(), MOST_BYTES - bytes.size())));
                    return Future.succeededFuture();
                })
                .map(done -> heading + bytes.toStringUtf8());
    }
}
