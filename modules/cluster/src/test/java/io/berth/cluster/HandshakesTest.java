package io.berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class HandshakesTest {
    @Test
    void oldestUnfinishedHandshakeGivesWayWhenThereAreTooMany() {
        Handshakes handshakes = new Handshakes(Duration.ofHours(1));
        List<Integer> dropped = new ArrayList<>();
        handshakes.begin(reason -> dropped.add(-1)).run();

        for (int i = 0; i < Handshakes.MAX_PENDING + 2; i++) {
            int number = i;
            handshakes.begin(reason -> dropped.add(number));
        }

        assertThat(dropped).containsExactly(0, 1);
    }
}
