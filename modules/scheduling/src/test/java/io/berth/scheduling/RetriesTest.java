package io.berth.scheduling;

import static io.berth.api.v1.JobState.CANCELLED;
import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.FakeCluster.code;
import static io.berth.scheduling.FakeCluster.withoutStatus;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.Exit;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.Explanation.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetriesTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakeWorker worker = cluster.join("a", 1);

    @Test
    void failingJobIsRetriedThreeTimesWithADoublingBackOff() {
        long job = cluster.submit(gpus(1));

        for (int attempt = 1; attempt <= 4; attempt++) {
            cluster.exit(job, code(3));
            cluster.advance(ofHours(1));
        }

        assertThat(waitsBetweenAttempts(cluster, job)).containsExactly(ofSeconds(10), ofSeconds(20), ofSeconds(40));
        assertThat(cluster.launches()).map(launch -> launch.getId().getNumber()).containsExactly(1, 2, 3, 4);
        assertThat(cluster.state(job)).isEqualTo(FAILED);
        assertThat(cluster.reason(job)).isEqualTo("exited with code 3 on a, after 3 retries");
    }

    @Test
    void jobThatPassedItsMemoryFailsForGoodEvenIfItsShellExitsWell() {
        long job = cluster.submit(Draft.job(0, 1, 8192));
        cluster.exit(job, code(0).setStopCause(StopCause.STOP_MEMORY));

        assertThat(cluster.state(job)).isEqualTo(FAILED);
        assertThat(cluster.reason(job)).isEqualTo("killed: used more than its 8 GiB");
    }

    @Test
    void backOffStopsGrowingAtAnHour() {
        FakeCluster patient = new FakeCluster(Map.of("MAX_RETRIES", "100", "RETRY_BACKOFF", "20m"));
        patient.join("a", 1);
        long job = patient.submit(gpus(1));

        for (int attempt = 1; attempt <= 101; attempt++) {
            patient.exit(job, code(1));
            patient.advance(ofHours(2));
        }

        assertThat(waitsBetweenAttempts(patient, job))
                .hasSize(100)
                .startsWith(ofMinutes(20), ofMinutes(40), ofHours(1))
                .endsWith(ofHours(1));
        assertThat(patient.state(job)).isEqualTo(FAILED);
    }

    @Test
    void jobInBackOffSaysSoAndLeavesItsGpuToOthers() {
        long job = cluster.submit(gpus(1));
        long other = cluster.submit(gpus(1));

        cluster.exit(job, code(3));

        assertThat(cluster.why(job))
                .returns(Verdict.DELAYED, Explanation::getVerdict)
                .returns(
                        "retry 1 of 3 is due at 2030-01-01T00:00:10Z; attempt 1 exited with code 3 on a",
                        Explanation::getReason);
        assertThat(cluster.runningJobs()).containsExactly(other);
    }

    @Test
    void jobThatSucceedsOnARetryHasNoReasonLeft() {
        long job = cluster.submit(gpus(1));
        cluster.exit(job, code(1));
        cluster.advance(ofSeconds(10));

        cluster.finish(job);

        assertThat(cluster.record(job)).returns(COMPLETED, JobRecord::getState).returns("", JobRecord::getReason);
    }

    @Test
    void backOffAndTheCountSurviveARestart() {
        long job = cluster.submit(gpus(1).retries(1));
        cluster.exit(job, code(1));

        cluster.restartAfter(ofSeconds(4));
        cluster.advance(ofMinutes(1));
        cluster.exit(job, code(1));

        assertThat(waitsBetweenAttempts(cluster, job)).containsExactly(ofSeconds(10));
        assertThat(cluster.reason(job)).isEqualTo("exited with code 1 on a, after 1 retry");
    }

    @Test
    void cancelIsNeverRetriedWhetherTheJobRunsOrBacksOff() {
        long backingOff = cluster.submit(gpus(1));
        long running = cluster.submit(gpus(1));
        cluster.exit(backingOff, code(1));

        cluster.cancel(backingOff);
        cluster.cancel(running);
        cluster.exit(running, code(1));
        cluster.advance(ofHours(1));

        assertThat(cluster.states(List.of(backingOff, running))).containsOnly(CANCELLED);
        assertThat(cluster.launches()).hasSize(2);
    }

    @Test
    void walltimeKillAndACommandThatCannotStartAreNeverRetried() {
        List<Long> jobs = cluster.submit(3, gpus(1).shell("nosuch").walltime(ofHours(1)));

        cluster.exit(jobs.get(0), code(143).setStopCause(StopCause.STOP_WALLTIME));
        cluster.exit(jobs.get(1), withoutStatus(Exit.Kind.START_FAILED, "no such directory"));
        cluster.exit(jobs.get(2), code(127));

        assertThat(cluster.states(jobs)).containsOnly(FAILED);
    }

    @Test
    void attemptLostInARebootIsRetriedUnderANewNumber() {
        long job = cluster.submit(gpus(1));
        worker.reboot();
        cluster.report(worker, true);

        cluster.advance(ofSeconds(10));

        assertThat(cluster.running()).containsExactly(Ids.attempt(job, 0, 2));
    }

    @Test
    void launchThatTheNodeTurnedAwayCostsNoRetry() {
        long job = cluster.submit(gpus(1).retries(0));

        cluster.exit(job, withoutStatus(Exit.Kind.NOT_STARTED, "the supervisor did not answer"));

        assertThat(cluster.running()).containsExactly(Ids.attempt(job, 0, 2));
    }

    private static List<Duration> waitsBetweenAttempts(FakeCluster cluster, long job) {
        List<AttemptRecord> attempts = cluster.attempts(job);
        return IntStream.range(1, attempts.size())
                .mapToObj(at -> ofMillis(
                        attempts.get(at).getStartTime() - attempts.get(at - 1).getEndTime()))
                .toList();
    }
}
