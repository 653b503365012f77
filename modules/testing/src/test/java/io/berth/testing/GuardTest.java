package io.berth.testing;

import static io.berth.testing.Guard.valueOrRefusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class GuardTest {
    private static final Duration LITTLE = Duration.ofMillis(100);

    @Test
    void workCountsAsAHangAndWaitingDoesNot() {
        assertThatThrownBy(() -> Guard.within(LITTLE, () -> {
                    while (!Thread.interrupted()) {
                        Thread.onSpinWait();
                    }
                    return 0;
                }))
                .hasMessageContaining("hangs");
        assertThat(Guard.<String>within(LITTLE, () -> {
                    Thread.sleep(LITTLE.multipliedBy(4).toMillis());
                    return "done";
                }))
                .isEqualTo("done");
    }

    @Test
    void onlyTheParsersOwnErrorIsARefusal() {
        assertThat(valueOrRefusal(IllegalArgumentException.class, () -> 7)).contains(7);
        assertThat(valueOrRefusal(IllegalArgumentException.class, () -> {
                    throw new IllegalArgumentException("expected a number");
                }))
                .isEmpty();
        for (Throwable crash : List.of(
                new NumberFormatException("For input"), new IllegalStateException("a b"), new StackOverflowError())) {
            assertThatThrownBy(() -> valueOrRefusal(IllegalArgumentException.class, () -> {
                        throw crash;
                    }))
                    .hasCause(crash);
        }
    }
}
