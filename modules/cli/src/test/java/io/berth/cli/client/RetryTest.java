package io.berth.cli.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.config.Patience;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetryTest {
    private final List<String> said = new ArrayList<>();

    @Test
    void givesUpWithTheLastFailureAndAdviceAfterOneNotice() {
        Retry retry = new Retry(Duration.ofMillis(300), Patience.endless(), said::add, "The outcome is unknown.");

        assertThatThrownBy(() -> retry.call(RetryTest::unavailable))
                .hasMessage("UNAVAILABLE: no leader.\nGave up waiting. The outcome is unknown.");
        assertThat(said).hasSize(1);
    }

    @Test
    void theCallersDeadlineCutsAnOutageShort() {
        Retry retry = Retry.forWatching(Patience.of(Duration.ZERO), said::add, "berth wait 7");

        assertThatThrownBy(() -> retry.call(RetryTest::unavailable)).hasMessageContaining("`berth wait 7`");
    }

    private static String unavailable() {
        throw new BerthException(ErrorCode.UNAVAILABLE, "no leader.");
    }
}
