package io.berth.scheduling;

import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.Draft.job;
import static io.berth.scheduling.FakeCluster.code;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.GpuSample;
import io.berth.api.v1.SubmitResponse;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WithheldTest {
    private static final String OUTSIDER = "is used outside the queue by process 7";

    private final FakeCluster cluster = new FakeCluster();
    private final FakeWorker a = cluster.join("a", 2);

    @Test
    void jobsTakeAnotherCardOrWaitUntilTheOutsiderLeaves() {
        say(card(0).setOutsider(OUTSIDER));
        long first = cluster.submit(gpus(1));
        long second = cluster.submit(gpus(1));
        assertThat(cluster.gpusOf(first)).containsExactly(1);
        assertThat(cluster.reason(second)).isEqualTo("waiting for 1 GPU (0 of 2 free; GPU 0 " + OUTSIDER + ") on a");

        say();
        assertThat(cluster.gpusOf(second)).containsExactly(0);
    }

    @Test
    void jobThatNeedsAWithheldCardReservesNothingAndIsNotCalledTooLarge() {
        say(card(0).setOutsider(OUTSIDER));
        SubmitResponse large = cluster.send(gpus(2));
        long small = cluster.submit(gpus(1));

        assertThat(large.getWarningsList()).isEmpty();
        assertThat(cluster.state(small)).isEqualTo(RUNNING);
        assertThat(cluster.reason(Long.parseLong(large.getId()))).contains("GPU 0 " + OUTSIDER);
    }

    @Test
    void cardsThatCannotBeReadKeepTheirJobsAndTakeNoOther() {
        long running = cluster.submit(gpus(0.5));
        say(card(0).setUnread("cannot be read"), card(1).setUnread("cannot be read"));
        long waiting = cluster.submit(gpus(0.5));
        long withoutGpus = cluster.submit(gpus(0));

        assertThat(a.stopping).isEmpty();
        assertThat(cluster.runningJobs()).containsExactly(running, withoutGpus);
        assertThat(cluster.reason(waiting))
                .isEqualTo("waiting for 0.5 of a GPU (at most 0 free; each of GPUs 0, 1 cannot be read) on a");
    }

    @Test
    void jobOnALostCardFailsNamingItAndItsNeighbourRunsOn() {
        long neighbour = cluster.submit(gpus(1));
        long victim = cluster.submit(gpus(1).retries(0));
        say(card(1).setFault("has disappeared"));
        cluster.obeyStops();

        assertThat(cluster.runningJobs()).containsExactly(neighbour);
        assertThat(cluster.state(victim)).isEqualTo(FAILED);
        assertThat(cluster.reason(victim)).isEqualTo("was stopped on a because GPU 1 has disappeared");
    }

    @Test
    void stopForALostCardOutlastsTheLeaderAndTheJobIsRetriedElsewhere() {
        long job = cluster.submit(gpus(1).retries(1));
        cluster.losingOrders = true;
        say(card(0).setFault("asks for a reset"));
        cluster.restart();
        cluster.obeyStops();
        assertThat(cluster.reason(job)).startsWith("retry 1 of 1").endsWith("because GPU 0 asks for a reset");

        cluster.advance(ofMinutes(1));
        assertThat(cluster.gpusOf(job)).containsExactly(1);
    }

    @Test
    void crashOnAFaultyCardNamesItAndASuccessStands() {
        long crashed = cluster.submit(gpus(1).retries(0));
        long finished = cluster.submit(gpus(1));
        a.sample.addGpus(card(0).setFault("has disappeared")).addGpus(card(1).setFault("has disappeared"));
        cluster.exit(crashed, code(1));
        a.stopping.clear();
        cluster.finish(finished);

        assertThat(cluster.reason(crashed)).isEqualTo("exited with code 1 on a, where GPU 0 has disappeared");
        assertThat(cluster.state(finished)).isEqualTo(COMPLETED);
    }

    @Test
    void gangBlamesTheRankWhoseCardWasLost() {
        FakeWorker b = cluster.join("b", 2);
        long gang = cluster.submit(gpus(1).gang(2).retries(0));
        cluster.heartbeat();
        b.sample.addGpus(GpuSample.newBuilder().setGpuId("b-gpu0").setFault("has disappeared"));
        cluster.heartbeat();
        cluster.obeyStops();
        cluster.obeyStops();

        assertThat(cluster.state(gang)).isEqualTo(FAILED);
        assertThat(cluster.reason(gang)).isEqualTo("rank 1 was stopped on b because GPU 0 has disappeared");
    }

    @Test
    void coresOfABatchSystemThatSharesTheNodeAreNotGranted() {
        a.sample.setForeignCpuMillis(6000);
        say();
        long exclusive = cluster.submit(gpus(0).exclusive());
        long large = cluster.submit(job(0, 3, 0));
        assertThat(cluster.reason(exclusive)).startsWith("waiting for every CPU");
        assertThat(cluster.reason(large))
                .isEqualTo("waiting for 3 CPUs (2 of 8 free; its batch system's own jobs have 6) on a");

        a.sample.setForeignCpuMillis(5000);
        say();
        assertThat(cluster.runningJobs()).containsExactly(large);
    }

    private static GpuSample.Builder card(int index) {
        return GpuSample.newBuilder().setGpuId("a-gpu" + index);
    }

    private void say(GpuSample.Builder... cards) {
        a.sample.clearGpus();
        Stream.of(cards).forEach(a.sample::addGpus);
        cluster.report(a, false);
    }
}
