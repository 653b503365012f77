package io.berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.bus.LeaderNews;
import io.berth.config.Role;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RosterTest {
    private static final List<String> SEATS = List.of("a:1", "b:1", "c:1");
    private static final Peer A = master("a");
    private static final Peer B = master("b");
    private static final Peer WORKER = new Peer("bus-w", "id-w", "w", Role.WORKER, "");

    private long nanos;
    private final Roster roster = new Roster(view(A, B, WORKER), () -> nanos);

    @Test
    void highestEpochLeadsUntilItLeavesOrFallsSilent() {
        assertThat(roster.hear(leads(A, 5))).isTrue();
        assertThat(roster.hear(leads(A, 5))).isFalse();
        assertThat(roster.hear(leads(B, 4))).isFalse();
        assertThat(roster.leader()).isEqualTo(A.busId());

        nanos += TimeUnit.SECONDS.toNanos(7);
        assertThatThrownBy(roster::leader).hasMessageContaining("choosing a leader");

        assertThat(roster.hear(leads(B, 6))).isTrue();
        roster.see(view(A, WORKER));
        assertThat(roster.leading()).isEmpty();
    }

    @Test
    void workerCannotAnnounceItself() {
        assertThat(roster.hear(leads(WORKER, 9))).isFalse();
    }

    @Test
    void minoritySaysWhichMastersAreMissingAndWhy() {
        roster.see(view(A, B, WORKER));
        roster.see(view(A, WORKER));
        roster.noteTrouble("c:1", "refuses connections");

        assertThatThrownBy(roster::leader)
                .hasMessage(
                        "UNAVAILABLE: w can reach 1 of the 3 masters, and nothing can be read or changed without 2: the master at b:1 cannot be reached; the master at c:1 refuses connections.");
        assertThat(roster.masterViews())
                .extracting(node -> node.getName() + " " + node.getState())
                .containsExactly("a BLOCKED", "b UNREACHABLE", "c:1 UNREACHABLE");
    }

    @Test
    void twoProcessesInOneSeatAreOneMaster() {
        Peer restarted = new Peer("bus-a2", "id-a", "a", Role.BOTH, "a:1");

        assertThat(view(A, restarted, WORKER).masters()).containsExactly(restarted);
        assertThat(view(A, restarted, WORKER).hasMajority()).isFalse();
    }

    @Test
    void workersBackOffFromOneSecondToThirty() {
        assertThat(Stream.iterate(Duration.ofSeconds(1), pause -> Rejoiner.nextPause(pause, Role.WORKER))
                        .limit(7)
                        .map(Duration::toSeconds))
                .containsExactly(1L, 2L, 4L, 8L, 16L, 30L, 30L);
    }

    private static Peer master(String name) {
        return new Peer("bus-" + name, "id-" + name, name, Role.BOTH, name + ":1");
    }

    private static View view(Peer... peers) {
        return new View(WORKER, SEATS, List.of(peers));
    }

    private static LeaderNews leads(Peer peer, long epoch) {
        return LeaderNews.newBuilder().setMember(peer.busId()).setEpoch(epoch).build();
    }
}
