package io.berth.verticles.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.cluster.Peer;
import io.berth.cluster.View;
import io.berth.config.Role;
import java.util.List;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private static final List<String> SEATS = List.of("a", "b", "c");
    private static final Peer A = new Peer("1", "1", "a", Role.BOTH, "a");
    private static final Peer B = new Peer("2", "2", "b", Role.BOTH, "b");

    private final Turns turns = new Turns(0);

    @Test
    void oldestMasterGoesAtOnceAndTheNextOnlyIfTheSeatStaysVacant() {
        View younger = new View(B, SEATS, List.of(A, B));

        assertThat(turns.isOurs(new View(A, SEATS, List.of(A, B)), false, 0)).isTrue();
        assertThat(turns.isOurs(younger, true, 5000)).isFalse();
        assertThat(turns.isOurs(younger, false, 6999)).isFalse();
        assertThat(turns.isOurs(younger, false, 7000)).isTrue();
    }

    @Test
    void minorityNeverTries() {
        assertThat(turns.isOurs(new View(A, SEATS, List.of(A)), false, 60_000)).isFalse();
    }

    @Test
    void slowFailureLetsTheOthersHaveTheirTurn() {
        View oldest = new View(A, SEATS, List.of(A, B));

        turns.onFailure(oldest, 0, 10_000);

        assertThat(turns.isOurs(oldest, false, 12_000)).isFalse();
        assertThat(turns.isOurs(oldest, false, 13_000)).isTrue();
    }
}
