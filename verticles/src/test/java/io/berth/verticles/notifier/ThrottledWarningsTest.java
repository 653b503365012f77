package io.berth.verticles.notifier;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class ThrottledWarningsTest {
    private final List<String> log = new ArrayList<>();
    private final Queue<Runnable> timers = new ArrayDeque<>();
    private final ThrottledWarnings warnings = new ThrottledWarnings(log::add, timers::add);

    @Test
    void aBurstIsOneLineAtOnceAndOneAfterTheInterval() {
        List.of("a", "b", "c", "d").forEach(warnings::warn);
        assertThat(log).containsExactly("a");

        timers.remove().run();
        assertThat(log).containsExactly("a", "d (and 2 more like it)");
    }

    @Test
    void afterAQuietIntervalAWarningIsLoggedAtOnce() {
        warnings.warn("a");
        timers.remove().run();
        assertThat(timers).isEmpty();

        warnings.warn("b");
        assertThat(log).containsExactly("a", "b");
    }
}
