package io.berth.scheduling;

import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.FakeCluster.code;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.Changes;
import io.berth.api.records.Exit;
import io.berth.api.v1.JobState;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The records go back to a backup, and the workers do not. */
class RestorationTest {
    private final FakeCluster cluster = FakeCluster.withHeartbeats(Map.of("RETRY_BACKOFF", "0"));
    private final FakeWorker a = cluster.join("a", 1);
    private final FakeWorker b = cluster.join("b", 1);

    @Test
    void epochIsAboveThoseOfTheBackupAndOfEarlierRestores() {
        long first = Restoration.epochAt(cluster.now, 7);

        assertThat(first).isGreaterThan(1_000_000_000L).isLessThan(1L << 53);
        assertThat(Restoration.epochAt(cluster.now + 1000, 7)).isGreaterThan(first + 999_999);
        assertThat(Restoration.epochAt(0, first + 5)).isGreaterThan(first + 999_999);
    }

    @Test
    void jobThatStartedSinceIsAdoptedAndNotStartedOnAnIdleNode() {
        long job = cluster.submit(gpus(1).held());
        cluster.setDrained("a", true, "");
        Changes backup = released(cluster.disk.liveRecords());
        cluster.release(job);

        cluster.restore(backup);
        cluster.setDrained("a", false, "");
        cluster.report(a, true);
        assertThat(cluster.reason(job)).contains("restored from a backup", "waiting for b");
        cluster.report(b, true);

        assertThat(cluster.nodeOf(job)).isEqualTo("b");
        assertThat(b.stopping).isEmpty();
        cluster.finish(job);
        assertThat(cluster.state(job)).isEqualTo(JobState.COMPLETED);
        assertThat(cluster.launches()).hasSize(1);
    }

    @Test
    void resultThatAWorkerStillHoldsIsRecorded() {
        long job = cluster.submit(gpus(1).only(b).held().retries(0));
        Changes backup = cluster.disk.liveRecords();
        cluster.release(job);
        b.end(Ids.attempt(job, 0, 1), code(3), cluster.now);

        restoreAndReport(backup);

        assertThat(cluster.record(job).getReason()).isEqualTo("exited with code 3 on b");
    }

    @Test
    void jobSubmittedSinceKeepsItsGpuThroughLaterLeadersToo() {
        Changes backup = cluster.disk.liveRecords();
        long lost = cluster.submit(gpus(1).only(b));

        restoreAndReport(backup);
        long next = cluster.submit(gpus(1).only(b));
        cluster.heartbeat();
        cluster.restart();

        assertThat(b.stopping).isEmpty();
        assertThat(cluster.runningJobs()).containsExactly(lost);
        cluster.finish(lost);
        assertThat(cluster.running()).containsExactly(Ids.attempt(next, 0, 1));
    }

    @Test
    void strayOfAJobThatHasEndedIsStillStopped() {
        restoreAndReport(cluster.disk.liveRecords());
        long job = cluster.submit(gpus(1).only(b).retries(0));
        b.cutOff = true;
        cluster.advance(Duration.ofMinutes(6));
        b.cutOff = false;
        cluster.report(b, true);

        assertThat(b.stopping).containsOnlyKeys(Ids.attempt(job, 0, 1));
    }

    @Test
    void attemptThatIsGoneIsUnknownEvenIfTheBackupNeverSawItStart() {
        long job = cluster.submit(gpus(1).retries(0));
        assertThat(cluster.lastAttempt(job).getPid()).isZero();
        Changes backup = cluster.disk.liveRecords();
        cluster.finish(job);

        restoreAndReport(backup);

        assertThat(cluster.record(job).getReason()).contains("exit status unknown", "after the backup");
        assertThat(cluster.launches()).hasSize(1);
    }

    @Test
    void jobThatRunsAgainHasAnAttemptNumberThatNoWorkerHasSeen() {
        long job = cluster.submit(gpus(1).held());
        Changes backup = released(cluster.disk.liveRecords());
        cluster.release(job);
        cluster.finish(job);

        restoreAndReport(backup);
        cluster.exit(job, code(1));

        assertThat(cluster.attempts(job)).extracting(AttemptRecord::getNumber).containsExactly(1001, 1002);
    }

    @Test
    void retryThatStartedSinceTakesThePlaceOfTheRecordedAttempt() {
        long job = cluster.submit(gpus(1).only(b));
        Changes backup = cluster.disk.liveRecords();
        cluster.exit(job, code(1));

        restoreAndReport(backup);

        assertThat(cluster.attempts(job).get(0).getExit().getKind()).isEqualTo(Exit.Kind.UNKNOWN);
        assertThat(cluster.lastAttempt(job).getNumber()).isEqualTo(2);
        assertThat(cluster.running()).containsExactly(Ids.attempt(job, 0, 2));
        assertThat(b.stopping).isEmpty();
    }

    @Test
    void arrayKeepsTheTasksThatRunAndRepeatsOnlyThoseWhoseEndIsLost() {
        long job = cluster.submit(gpus(1).array(4).held());
        Changes backup = released(cluster.disk.liveRecords());
        cluster.release(job);
        cluster.exit(job, 0, code(0));

        restoreAndReport(backup);
        cluster.finishAll();

        assertThat(cluster.record(job).getCompletedTasks()).isEqualTo(4);
        assertThat(cluster.launches())
                .extracting(launch -> launch.getId().getIndex())
                .containsExactlyInAnyOrder(0, 0, 1, 2, 3);
    }

    @Test
    void childThatRunsIsNotFailedByItsParentsUnknownEnd() {
        long parent = cluster.submit(gpus(1).only(b).retries(0));
        long child = cluster.submit(gpus(1).only(b).after(parent));
        Changes backup = cluster.disk.liveRecords();
        cluster.finish(parent);

        restoreAndReport(backup);
        cluster.finish(child);

        assertThat(cluster.state(parent)).isEqualTo(JobState.FAILED);
        assertThat(cluster.state(child)).isEqualTo(JobState.COMPLETED);
    }

    @Test
    void gangThatStartedSinceRunsOnAndItsJobIsHeld() {
        long gang = cluster.submit(gpus(1).gang(2).held());
        Changes backup = released(cluster.disk.liveRecords());
        cluster.release(gang);
        cluster.heartbeat();

        restoreAndReport(backup);
        assertThat(cluster.running()).hasSize(2);
        assertThat(a.stopping).isEmpty();
        cluster.finishAll();

        assertThat(cluster.reason(gang)).startsWith("held");
        assertThat(cluster.launches()).hasSize(2);
    }

    @Test
    void onlyRestoredJobsWaitForANodeThatIsGoneAndOnlyUntilItIsGivenUp() {
        long old = restoreWithoutB();

        assertThat(cluster.state(cluster.submit(Draft.job(0, 1, 0)))).isEqualTo(JobState.RUNNING);
        cluster.advance(Duration.ofMinutes(4));
        assertThat(cluster.state(old)).isEqualTo(JobState.QUEUED);
        cluster.advance(Duration.ofMinutes(2));
        assertThat(cluster.state(old)).isEqualTo(JobState.RUNNING);
    }

    @Test
    void drainingANodeThatIsGoneEndsTheWait() {
        long old = restoreWithoutB();

        cluster.setDrained("b", true, "");

        assertThat(cluster.state(old)).isEqualTo(JobState.RUNNING);
    }

    private long restoreWithoutB() {
        long job = cluster.submit(gpus(1).held());
        b.cutOff = true;
        restoreAndReport(released(cluster.disk.liveRecords()));
        return job;
    }

    private void restoreAndReport(Changes backup) {
        cluster.restore(backup);
        cluster.workers.forEach(worker -> cluster.report(worker, true));
    }

    /** As if the jobs had been waiting for room. */
    private static Changes released(Changes backup) {
        Changes.Builder changed = backup.toBuilder();
        changed.getJobsBuilderList().forEach(job -> job.setHeld(false));
        return changed.build();
    }
}
