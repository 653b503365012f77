package io.berth.service.transport;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ByteBudgetTest {
    private final ByteBudget budget = new ByteBudget(10_000);
    private final List<String> evicted = new ArrayList<>();

    @Test
    void clientThatHasHeldItsShareLongestIsEvictedAndNoMoreThanNeeded() {
        hold("stalled", 4000);
        hold("slow", 4000);

        hold("prompt", 4000);

        assertThat(evicted).containsExactly("stalled");
    }

    @Test
    void writesThatEndCostNothingHoweverMany() {
        hold("stalled", 4000);

        IntStream.range(0, 100)
                .forEach(write -> budget.during(
                        4000,
                        () -> evicted.add("prompt"),
                        write % 2 == 0 ? Future::succeededFuture : OpenCalls::clientHasGone));

        assertThat(evicted).isEmpty();
    }

    @Test
    void emptyMessagesCountToo() {
        IntStream.range(0, 100).forEach(write -> hold("flood", 0));

        assertThat(evicted).isNotEmpty();
    }

    private void hold(String client, int bytes) {
        budget.during(
                bytes, () -> evicted.add(client), () -> Promise.<Void>promise().future());
    }
}
