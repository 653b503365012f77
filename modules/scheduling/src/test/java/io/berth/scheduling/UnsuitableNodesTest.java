package io.berth.scheduling;

import static io.berth.scheduling.Draft.gpus;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.records.AttemptRecord;
import org.junit.jupiter.api.Test;

class UnsuitableNodesTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakeWorker a = cluster.join("a", 1);

    @Test
    void jobGoesToAnotherNodeAtNoCostAndTheFirstStaysOpenToOthers() {
        a.unknownOwner = "ada";
        cluster.join("b", 1);

        for (int round = 0; round < 5; round++) {
            long job = submit(gpus(1).retries(0));
            assertThat(cluster.attempts(job)).map(AttemptRecord::getNode).containsExactly("a", "b");
            cluster.advance(ofSeconds(1));
            cluster.finish(job);
        }

        assertThat(cluster.nodeOf(submit(gpus(1).by("bob")))).isEqualTo("a");
    }

    @Test
    void withNoNodeLeftItWaitsWithTheDetailAndNoticesAFix() {
        a.unknownOwner = "ada";
        long job = submit(gpus(1));
        assertThat(cluster.reason(job))
                .isEqualTo("waiting for a node that suits it: it did not start on a: it has no account ada");

        a.mend();
        cluster.advance(ofMinutes(5));

        assertThat(cluster.runningJobs()).containsExactly(job);
    }

    @Test
    void exclusionLapsesWhileTheJobIsHeldToo() {
        a.unknownOwner = "ada";
        long job = submit(gpus(1));
        cluster.hold(job);

        cluster.advance(ofMinutes(5));

        assertThat(cluster.why(job).getDetailsList()).isEmpty();
    }

    @Test
    void onlyNodeMayUseAFreshDirectoryAtOnce() {
        a.lacksDirectories = true;

        assertThat(cluster.attempts(submit(gpus(1).in("/home/ada")))).hasSize(1);
    }

    @Test
    void jobWaitsForABusyNodeThatMayHaveItsDirectory() {
        a.lacksDirectories = true;
        FakeWorker b = cluster.join("b", 1);
        long holder = submit(gpus(1).only(b));
        long job = submit(gpus(1).in("/home/ada").retries(0));
        assertThat(cluster.why(job).getDetailsList()).contains("it did not start on a: it lacks the directory");

        cluster.finish(holder);

        assertThat(b.isRunning(Ids.attempt(job, 0, 2))).isTrue();
        assertThat(a.started).isEmpty();
    }

    @Test
    void freshDirectoryIsUsedOnceEveryMatchingNodeHasLackedTheCallers() {
        a.lacksDirectories = true;
        cluster.join("b", 1).lacksDirectories = true;
        cluster.join("too-small", 0);

        long job = submit(gpus(1).in("/home/ada").retries(0));

        assertThat(cluster.attempts(job)).map(AttemptRecord::getNode).endsWith("b", "a");
        assertThat(cluster.runningJobs()).containsExactly(job);
    }

    @Test
    void drainedNodeIsNotWaitedFor() {
        a.lacksDirectories = true;
        cluster.join("b", 1);
        cluster.setDrained("b", true, "");

        submit(gpus(1).in("/home/ada"));

        assertThat(a.started).hasSize(1);
    }

    private long submit(Draft draft) {
        long job = cluster.submit(draft);
        cluster.heartbeat();
        cluster.heartbeat();
        return job;
    }
}
