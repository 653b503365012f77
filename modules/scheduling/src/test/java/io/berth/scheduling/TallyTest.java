package io.berth.scheduling;

import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.FakeCluster.code;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.berth.api.bus.ClusterLoad;
import io.berth.api.bus.Happenings;
import io.berth.api.bus.Happenings.Finish;
import io.berth.api.bus.Happenings.Submission;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Node;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TallyTest {
    private final FakeCluster cluster = FakeCluster.withHeartbeats(Map.of());
    private final FakeWorker a = cluster.join("a", 1);

    // Merging would overwrite the counts, so they are added up apart.
    private final Happenings.Builder lists = Happenings.newBuilder();
    private int retries;
    private int deadLetters;
    private int walltimeKills;
    private int lostWorkers;

    @BeforeEach
    void addUpEveryDecision() {
        cluster.afterDecision = decision -> {
            Happenings happenings = decision.happenings();
            lists.mergeFrom(happenings);
            retries += happenings.getRetries();
            deadLetters += happenings.getDeadLetters();
            walltimeKills += happenings.getWalltimeKills();
            lostWorkers += happenings.getLostWorkers();
        };
    }

    @Test
    void waitLeavesOutTheTimeThatAJobWasHeldOrBackingOff() {
        long first = cluster.submit(gpus(1).retries(1));
        long second = cluster.submit(gpus(1).by("bob").held());
        cluster.advance(ofSeconds(60));
        cluster.release(second);
        cluster.advance(ofSeconds(7));
        cluster.exit(first, code(1));
        cluster.advance(ofSeconds(14));
        cluster.finish(second);
        cluster.advance(ofSeconds(3));
        cluster.finish(first);

        assertThat(lists.getWaitsMsList()).containsExactly(0L, 7000L, 4000L);
        assertThat(lists.getFinishesList())
                .extracting(Finish::getUser, Finish::getState, Finish::getRunMs)
                .containsExactly(tuple("bob", COMPLETED, 14_000L), tuple("ada", COMPLETED, 3000L));
        assertThat(retries).isEqualTo(1);
        assertThat(deadLetters).isZero();
    }

    @Test
    void nothingIsCountedAgainAfterARestartOrARevival() {
        long job = cluster.submit(gpus(1).retries(1));
        cluster.restart();
        cluster.exit(job, code(1));
        cluster.restart();
        cluster.advance(ofSeconds(10));
        cluster.exit(job, code(1));
        cluster.retry(job);
        cluster.dryRun(gpus(1));
        cluster.cancel(job);
        cluster.obeyStops();

        assertThat(lists.getSubmissionsList()).hasSize(1);
        assertThat(lists.getWaitsMsList()).hasSize(3);
        assertThat(lists.getFinishesList()).map(Finish::getState).containsExactly(FAILED);
        assertThat(retries).isEqualTo(1);
        assertThat(deadLetters).isEqualTo(1);
    }

    @Test
    void jobThatFailsWithItsParentIsADeadLetterThatNeverRan() {
        long parent = cluster.submit(gpus(1).retries(0));
        cluster.submit(gpus(1).after(parent));
        cluster.exit(parent, code(143).setStopCause(StopCause.STOP_WALLTIME));

        assertThat(lists.getFinishesList()).map(Finish::getState).containsExactly(FAILED);
        assertThat(deadLetters).isEqualTo(2);
        assertThat(walltimeKills).isEqualTo(1);
    }

    @Test
    void ranksAndArrayTasksCountOneByOneAndTheirJobIsOneDeadLetter() {
        cluster.join("b", 1);
        long gang = cluster.submit(gpus(1).gang(2).retries(0));
        cluster.advance(ofSeconds(4));
        cluster.exit(gang, 0, code(0));
        assertThat(lists.getFinishesList()).isEmpty();
        cluster.exit(gang, 1, code(0));
        long array = cluster.submit(gpus(0).array(3).retries(0));
        cluster.exit(array, 0, code(1));
        cluster.exit(array, 1, code(1));
        cluster.exit(array, 2, code(0));

        assertThat(lists.getSubmissionsList()).map(Submission::getTasks).containsExactly(2, 3);
        assertThat(lists.getWaitsMsList()).hasSize(5);
        assertThat(lists.getFinishesList())
                .map(Finish::getState)
                .containsExactly(COMPLETED, COMPLETED, FAILED, FAILED, COMPLETED);
        assertThat(deadLetters).isEqualTo(1);
    }

    @Test
    void workerIsLostOnceHoweverManyLeadersMissIt() {
        cluster.submit(2, gpus(0.5).retries(0));
        a.cutOff = true;
        cluster.advance(ofMinutes(6));
        cluster.restart();
        cluster.advance(ofMinutes(6));

        assertThat(lostWorkers).isEqualTo(1);
        assertThat(deadLetters).isEqualTo(2);
    }

    @Test
    void censusCountsWhatWaitsAndRunsAlsoAfterARestart() {
        cluster.submit(gpus(0.5).array(5));
        cluster.submit(gpus(1));
        long gang = cluster.submit(gpus(1).gang(2));
        cluster.restart();

        assertThat(cluster.scheduler.census(cluster.now))
                .extracting(ClusterLoad::getRunningTasks, ClusterLoad::getWaitingJobs, ClusterLoad::getWaitingGangs)
                .containsExactly(2, 2, 1);
        cluster.cancel(gang);
        assertThat(cluster.scheduler.census(cluster.now).getWaitingGangs()).isZero();
    }

    @Test
    void censusLeavesOutAWorkerOnlyOnceItIsBothDrainedAndGone() {
        cluster.join("b", 1).cutOff = true;
        cluster.join("c", 1).cutOff = true;
        cluster.setDrained("a", true, "");
        cluster.setDrained("b", true, "");
        cluster.advance(ofMinutes(1));

        ClusterLoad load = cluster.scheduler.census(cluster.now);

        assertThat(load.getWorkersList()).map(Node::getName).containsExactly("a", "c");
    }
}
