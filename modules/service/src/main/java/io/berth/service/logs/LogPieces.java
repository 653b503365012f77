package io.berth.service.logs;

import io.vertx.core.Future;
import java.util.function.IntFunction;

/**
 * Sizes the pieces that a port's log readers get. A large one is several times cheaper for each byte, but is held in
 * memory for as long as its reader stalls, so only a few are out at once. One event loop owns it.
 */
final class LogPieces {
    static final int SMALL_BYTES = 16 << 10;

    /** With its position it fits in 256 KiB, the most that Vert.x's gRPC client takes by default. */
    static final int LARGE_BYTES = 240 << 10;

    static final int MOST_LARGE = 64;

    private int large;

    /** Gives {@code readAndSend} the size to ask for, and counts the piece until that has ended. */
    <T> Future<T> send(long knownBacklog, IntFunction<Future<T>> readAndSend) {
        // A reader that has caught up may wait long for its next piece, which is likely to be short.
        if (knownBacklog <= SMALL_BYTES || large == MOST_LARGE) {
            return readAndSend.apply(SMALL_BYTES);
        }
        large++;
        return Future.succeededFuture()
                .compose(ready -> readAndSend.apply(LARGE_BYTES))
                .andThen(sent -> large--);
    }
}
