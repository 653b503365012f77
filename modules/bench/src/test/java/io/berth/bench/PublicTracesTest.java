package io.berth.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.berth.config.Policy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** What the default policy must reach. */
@EnabledIfEnvironmentVariable(
        named = "BERTH_TEST_DATA",
        matches = ".+",
        disabledReason = "BERTH_TEST_DATA does not name a folder that holds the public traces")
class PublicTracesTest {
    private static final Policy DEFAULTS = Simulate.policy(Map.of());

    @Test
    void openbIsPackedAsTightlyAsByTheBestPublishedPolicy() {
        OpenbTrace trace =
                OpenbTrace.read(trace("openb/" + OpenbTrace.NODE_LIST), trace("openb/" + OpenbTrace.POD_LIST));

        double[] shares = PackingExperiment.allocatedShares(trace, DEFAULTS, PackingExperiment.FIRST_SEED);

        assertThat(Arrays.stream(shares).average().orElseThrow()).isGreaterThanOrEqualTo(0.954);
    }

    @Test
    void theBaselineOnKthMatchesTheReferenceFigure() {
        Workload kth = kth();

        Figures baseline = Figures.of(kth, FirstComeFirstServed.of(kth));

        assertThat(baseline.jobsRun()).isEqualTo(28_481);
        assertThat(baseline.meanBoundedSlowdown()).isCloseTo(6815, within(0.5));
    }

    @Test
    void kthHasALowSlowdownAndNoWaitOverFourDays() {
        Workload kth = kth();

        Figures berth = Figures.of(kth, Replay.of(kth, DEFAULTS));

        assertThat(berth.jobsRun()).isEqualTo(kth.jobs().size());
        assertThat(berth.meanBoundedSlowdown()).isLessThanOrEqualTo(60);
        assertThat(berth.longestWait()).isLessThanOrEqualTo(Duration.ofDays(4));
    }

    @Test
    void everyItpJobRunsAndTheMeanWaitIsBelowTheBaselines() {
        Workload itp = ItpTrace.read(trace("itp/cluster02.csv"), ItpTrace.NODES);

        Figures berth = Figures.of(itp, Replay.of(itp, DEFAULTS));

        assertThat(berth.jobsRun()).isEqualTo(5778);
        assertThat(berth.meanWait())
                .isLessThan(Figures.of(itp, FirstComeFirstServed.of(itp)).meanWait());
    }

    private static Workload kth() {
        return SwfTrace.read(trace("swf/KTH-SP2.swf"), OptionalInt.empty());
    }

    private static Path trace(String name) {
        return Path.of(System.getenv("BERTH_TEST_DATA"), "traces", name);
    }
}
