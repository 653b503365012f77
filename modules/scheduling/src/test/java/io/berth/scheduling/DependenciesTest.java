package io.berth.scheduling;

import static io.berth.api.v1.JobState.CANCELLED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.FakeCluster.code;
import static io.berth.scheduling.Refusals.refusalOf;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.v1.Explanation;
import io.berth.api.v1.Explanation.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;

class DependenciesTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakeWorker worker = cluster.join("a", 0);

    @Test
    void childStartsOnlyWhenAllItsParentsHaveCompletedAcrossARestart() {
        long plain = cluster.submit(gpus(0));
        long array = cluster.submit(gpus(0).array(2));
        long child = cluster.submit(gpus(0).after(plain, array));
        assertThat(cluster.why(child))
                .returns(Verdict.DEPENDENCY, Explanation::getVerdict)
                .returns("waiting for jobs 1, 2 to end", Explanation::getReason);

        cluster.finish(plain);
        cluster.finish(array);
        cluster.restart();
        assertThat(cluster.reason(child)).isEqualTo("waiting for job 2 to end");
        cluster.finish(array);

        assertThat(cluster.runningJobs()).containsExactly(child);
    }

    @Test
    void failedOrCancelledParentFailsItsChildrenWithThatReasonButNotThoseAfterAnyEnd() {
        List<Long> parents = cluster.submit(2, gpus(0).retries(0));
        long ofFailed = cluster.submit(gpus(0).after(parents.get(0)));
        long ofCancelled =
                cluster.submit(gpus(0).after(parents.get(1)).array(1_000_000).held());
        long cleanUp = cluster.submit(gpus(0).afterAny(parents.get(0), parents.get(1), ofFailed));

        cluster.exit(parents.get(0), code(1));
        cluster.cancel(parents.get(1));
        cluster.finish(parents.get(1));

        assertThat(cluster.states(List.of(ofFailed, ofCancelled, cleanUp))).containsExactly(FAILED, FAILED, RUNNING);
        assertThat(cluster.reason(ofFailed)).isEqualTo("job 1, which it depends on, failed");
        assertThat(cluster.reason(ofCancelled)).isEqualTo("job 2, which it depends on, was cancelled");
    }

    @Test
    void childWaitsThroughItsParentsRetries() {
        long parent = cluster.submit(gpus(0));
        long child = cluster.submit(gpus(0).afterAny(parent));

        cluster.exit(parent, code(1));
        cluster.advance(ofMinutes(1));
        cluster.finishAll();

        assertThat(cluster.startOrder).containsExactly(parent, parent, child);
    }

    @Test
    void failureRunsDownAChainOfTenThousandInOneDecision() {
        long root = cluster.submit(gpus(0).retries(0));
        cluster.inOneBatch(() -> {
            for (long parent = root; parent < 10_000; parent++) {
                cluster.submit(gpus(0).after(parent));
            }
        });

        cluster.exit(root, code(1));

        assertThat(cluster.disk.liveJobs()).isEmpty();
        assertThat(cluster.reason(10_000)).isEqualTo("job 9999, which it depends on, failed");
        assertThat(worker.started).hasSize(1);
    }

    @Test
    void parentThatEndedBeforeTheSubmissionCountsAllTheSame() {
        List<Long> parents = cluster.submit(2, gpus(0).retries(0));
        cluster.finish(parents.get(0));
        cluster.exit(parents.get(1), code(1));
        cluster.restart();

        assertThat(cluster.state(cluster.submit(gpus(0).after(parents.get(0))))).isEqualTo(RUNNING);
        assertThat(cluster.state(cluster.submit(gpus(0).after(parents.get(1))))).isEqualTo(FAILED);
    }

    @Test
    void childThatFailsAtOnceIsWarnedOfThatAndNotOfWaiting() {
        long parent = cluster.submit(gpus(0).held());
        cluster.cancel(parent);

        assertThat(cluster.send(gpus(9).after(parent)).getWarningsList())
                .containsExactly("job 2 failed at once: job 1, which it depends on, was cancelled.");
    }

    @Test
    void parentThatEndsInTheSameBatchIsNotMissed() {
        long parent = cluster.submit(gpus(0));

        cluster.inOneBatch(() -> {
            cluster.submit(gpus(0).after(parent));
            cluster.finish(parent);
            cluster.submit(gpus(0).after(parent));
        });

        assertThat(cluster.runningJobs()).containsExactly(2L, 3L);
    }

    @Test
    void unknownParentIsRefusedSoNoJobCanWaitForItself() {
        assertThat(refusalOf(() -> cluster.submit(gpus(0).after(1L))))
                .startsWith("NOT_FOUND: there is no job 1 to wait for.");
        assertThat(cluster.submit(gpus(0))).isEqualTo(1);
    }

    @Test
    void failedChildCanBeRevivedOnlyAfterItsParentAndThenWaitsForIt() {
        long parent = cluster.submit(gpus(0).retries(0));
        long child = cluster.submit(gpus(0).after(parent));
        cluster.exit(parent, code(1));
        assertThat(refusalOf(() -> cluster.retry(child)))
                .isEqualTo(
                        "WRONG_STATE: job 2 would fail again: job 1, which it depends on, failed. Retry that first.");

        cluster.retry(parent);
        cluster.retry(child);
        assertThat(cluster.reason(child)).isEqualTo("waiting for job 1 to end");
        cluster.finishAll();

        assertThat(cluster.startOrder).containsExactly(parent, parent, child);
    }

    @Test
    void childThatHasRunCanBeRevivedAfterItsParentLeftTheHistory() {
        long parent = cluster.submit(gpus(0));
        long child = cluster.submit(gpus(0).after(parent).retries(0));
        cluster.finish(parent);
        cluster.exit(child, code(1));
        cluster.scheduler.purge(List.of(parent));
        cluster.commit();
        cluster.restart();

        cluster.retry(child);

        assertThat(cluster.state(child)).isEqualTo(RUNNING);
    }

    @Test
    void cancelledChildStaysCancelledWhenItsParentEnds() {
        long parent = cluster.submit(gpus(0).retries(0));
        long child = cluster.submit(gpus(0).after(parent));

        cluster.inOneBatch(() -> {
            cluster.exit(parent, code(1));
            cluster.cancel(child);
        });

        assertThat(cluster.state(child)).isEqualTo(CANCELLED);
    }

    @Test
    void delayedJobStartsOnTimeAcrossARestart() {
        long job = cluster.submit(gpus(0).delay(ofMinutes(10)));
        cluster.restartAfter(ofMinutes(4));
        assertThat(cluster.why(job))
                .returns(Verdict.DELAYED, Explanation::getVerdict)
                .returns("delayed until 2030-01-01T00:10:00Z", Explanation::getReason);

        cluster.advance(ofHours(1));

        assertThat(cluster.record(job).getStartTime() - cluster.record(job).getSubmitTime())
                .isEqualTo(600_000);
    }

    @Test
    void delayStillHoldsWhenTheParentEndsSooner() {
        long parent = cluster.submit(gpus(0));
        long child = cluster.submit(gpus(0).after(parent).delay(ofMinutes(10)));

        cluster.finish(parent);
        assertThat(cluster.state(child)).isEqualTo(QUEUED);
        cluster.advance(ofMinutes(10));

        assertThat(cluster.state(child)).isEqualTo(RUNNING);
    }
}
