package io.berth.main.doctor;

import static io.berth.main.doctor.Finding.Level.OK;
import static io.berth.main.doctor.Finding.Level.WARNING;
import static io.berth.main.doctor.MachineChecksTest.assertHas;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Timestamps;
import io.berth.api.v1.Node;
import io.berth.api.v1.NodeState;
import io.berth.api.v1.PingNodesResponse;
import io.berth.api.v1.PingNodesResponse.Ping;
import io.berth.cli.client.ClusterSurvey;
import io.berth.cli.client.Login;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is made of the figures that a node reports. */
class ClusterChecksTest {
    private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -40       | 2    | OK      | within 40 ms of a's
            2500      | 4000 | OK      | within 2500 ms
            -90000    | 2    | WARNING | b is 1m30s behind a's
            172800000 | 2    | FAILED  | b is 2d ahead of a's
            """)
    void aClockIsJudgedByWhatIsCertain(double offsetMs, double roundTripMs, Finding.Level level, String words) {
        Ping.Builder ping = Ping.newBuilder().setClockOffsetMs(offsetMs).setRoundTripMs(roundTripMs);

        assertHas(clocks(Optional.empty(), survey("worker", NodeState.READY, ping, NOW)), level, words);
    }

    @Test
    void onlyAMachineThatIsLoggedInComparesItsOwnClock() {
        ClusterSurvey late = survey(
                "worker",
                NodeState.READY,
                Ping.newBuilder().setClockOffsetMs(0).setRoundTripMs(1),
                NOW.plusSeconds(60));
        Login login = new Login(List.of(), "", "", Optional.empty(), Optional.empty(), Optional.empty());

        assertHas(clocks(Optional.of(login), late), WARNING, "this machine is 1m ahead of a's");
        assertThat(clocks(Optional.empty(), late)).map(Finding::level).containsExactly(OK);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            worker | READY       | FAILED  | on the event bus
            worker | UNREACHABLE | WARNING | b is unreachable
            both   | UNREACHABLE | FAILED  | b is unreachable
            """)
    void silenceIsJudgedByWhoIsSilent(String role, NodeState state, Finding.Level level, String words) {
        assertHas(ReachabilityCheck.ofMembers(survey(role, state, Ping.newBuilder(), NOW)), level, words);
    }

    @Test
    void aLongRoundTripWarns() {
        ClusterSurvey slow = survey("worker", NodeState.READY, Ping.newBuilder().setRoundTripMs(900), NOW);

        assertHas(ReachabilityCheck.ofMembers(slow), WARNING, "900.0 ms, to b");
    }

    private static List<Finding> clocks(Optional<Login> login, ClusterSurvey survey) {
        return ClocksCheck.run(List.of(new Visit(login, Optional.of(survey), Optional.empty())));
    }

    private static ClusterSurvey survey(String role, NodeState state, Ping.Builder ping, Instant received) {
        return new ClusterSurvey(
                List.of(Node.newBuilder()
                        .setName("b")
                        .setRole(role)
                        .setState(state)
                        .build()),
                Optional.of(PingNodesResponse.newBuilder()
                        .setNode("a")
                        .setTime(Timestamps.ofMillis(NOW.toEpochMilli()))
                        .addPings(ping.setNode("b"))
                        .build()),
                received);
    }
}
