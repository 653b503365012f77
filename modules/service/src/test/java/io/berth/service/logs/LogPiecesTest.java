package io.berth.service.logs;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LogPiecesTest {
    private static final long FAR_BEHIND = 1 << 30;

    private final LogPieces pieces = new LogPieces();
    private final List<Promise<Void>> unread = new ArrayList<>();

    @Test
    void stalledReadersHoldOnlyAFewLargePiecesAndFreeThemByLeaving() {
        List<Integer> sizes =
                IntStream.range(0, 1000).mapToObj(reader -> stall(FAR_BEHIND)).toList();

        assertThat(sizes).filteredOn(size -> size > LogPieces.SMALL_BYTES).hasSize(LogPieces.MOST_LARGE);
        unread.get(0).fail("the client has gone");
        assertThat(stall(FAR_BEHIND)).isEqualTo(LogPieces.LARGE_BYTES);
        assertThat(stall(FAR_BEHIND)).isEqualTo(LogPieces.SMALL_BYTES);
    }

    @Test
    void followersOfQuietJobsLeaveTheLargePiecesToOthers() {
        IntStream.range(0, 1000).forEach(follower -> stall(0));

        assertThat(stall(FAR_BEHIND)).isEqualTo(LogPieces.LARGE_BYTES);
    }

    private int stall(long backlog) {
        AtomicInteger asked = new AtomicInteger();
        Promise<Void> taken = Promise.promise();
        unread.add(taken);
        pieces.send(backlog, size -> {
            asked.set(size);
            return taken.future();
        });
        return asked.get();
    }
}
