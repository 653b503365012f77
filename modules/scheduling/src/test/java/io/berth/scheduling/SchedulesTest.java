package io.berth.scheduling;

import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.Refusals.refusalOf;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.bus.RemoveSchedule;
import io.berth.api.records.JobRecord;
import io.berth.api.v1.Schedule;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SchedulesTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakeWorker worker = cluster.join("a", 0);

    @Test
    void turnsComeAtOnceAndThenEveryPeriodWithoutDrift() {
        cluster.send(poll());

        for (int turn = 0; turn < 3; turn++) {
            cluster.finishAll();
            cluster.advance(ofMinutes(11));
        }

        assertThat(minutesOfSubmissions()).containsExactly(0L, 10L, 20L, 30L);
        assertThat(cluster.disk.jobs.values()).map(JobRecord::getSchedule).containsOnly("poll");
    }

    @Test
    void turnIsPassedOverWhileTheLastJobLives() {
        cluster.send(poll());

        cluster.advance(ofMinutes(15));
        cluster.restart();
        cluster.advance(ofMinutes(10));
        assertThat(schedule()).returns("job 1 had not ended", Schedule::getSkipped);
        cluster.finishAll();
        cluster.advance(ofMinutes(5));

        assertThat(minutesOfSubmissions()).containsExactly(0L, 30L);
        assertThat(schedule()).returns("", Schedule::getSkipped).returns("2", Schedule::getLastJob);
    }

    @Test
    void downtimeMakesOneJobAndKeepsThePhase() {
        cluster.send(poll().environment("A=1").from("one"));
        cluster.finishAll();

        cluster.restartAfter(ofMinutes(1003));
        cluster.finishAll();
        cluster.restart();
        cluster.advance(ofMinutes(8));

        assertThat(minutesOfSubmissions()).containsExactly(0L, 1003L, 1010L);
        assertThat(worker.started)
                .hasSize(3)
                .allMatch(launch -> launch.getEnvironment().getVariablesCount() == 1);
    }

    @Test
    void delayPutsOffOnlyTheFirstTurn() {
        cluster.send(poll().delay(ofMinutes(3)));

        cluster.advance(ofMinutes(3));
        cluster.finishAll();
        cluster.advance(ofMinutes(10));

        assertThat(minutesOfSubmissions()).containsExactly(3L, 13L);
        assertThat(cluster.runningJobs()).containsExactly(2L);
    }

    @Test
    void cronTurnComesOnItsZonesClock() {
        cluster.send(gpus(0).cron("nightly", "30 2 * * *", "Europe/Prague"));

        cluster.advance(ofHours(24));

        assertThat(minutesOfSubmissions()).containsExactly(90L);
    }

    @Test
    void fullQueueCostsATurnAndSaysSo() {
        FakeCluster small = new FakeCluster(Map.of("MAX_QUEUE_SIZE", "1"));
        long waiting = small.submit(gpus(1));

        small.send(poll());
        assertThat(small.scheduler.schedules().get(0).getSkipped()).startsWith("the queue holds 1 waiting job");
        small.cancel(waiting);
        small.advance(ofMinutes(10));

        assertThat(small.disk.liveJobs()).map(JobRecord::getSchedule).containsExactly("poll");
    }

    @Test
    void onlyItsOwnerOrAnAdminRemovesAScheduleAndItsJobRunsOn() {
        cluster.send(poll());
        assertThat(refusalOf(() -> remove("bob", false)))
                .isEqualTo("FORBIDDEN: the schedule 'poll' belongs to ada; only they or an admin may remove it.");

        remove("bob", true);
        cluster.restart();
        assertThat(cluster.runningJobs()).containsExactly(1L);
        cluster.finishAll();
        cluster.advance(ofHours(1));

        assertThat(cluster.disk.jobs).hasSize(1);
        assertThat(refusalOf(() -> remove("ada", false))).startsWith("NOT_FOUND: there is no schedule 'poll'.");
    }

    @Test
    void scheduleReplacedWithinOneBatchIsTheNewOneAfterARestart() {
        cluster.send(poll());

        cluster.inOneBatch(() -> {
            remove("ada", false);
            cluster.send(gpus(0).every("poll", ofHours(1)));
        });
        cluster.restart();

        assertThat(schedule().getEverySeconds()).isEqualTo(3600);
    }

    @Test
    void takenNameIsRefusedUnlessTheSameRequestIsBeingRepeated() {
        cluster.send(poll().key("first"));

        assertThat(cluster.send(poll().key("first")).getSchedule()).isEqualTo(schedule());
        assertThat(List.of(poll(), poll().key("second"), poll().key("first").by("bob")))
                .allSatisfy(other ->
                        assertThat(refusalOf(() -> cluster.send(other))).startsWith("NAME_TAKEN"));
        assertThat(cluster.disk.jobs).hasSize(1);
    }

    @Test
    void scheduleThatDependsOnAJobIsRefusedSinceItWouldOutliveItsParent() {
        long parent = cluster.submit(gpus(0));

        assertThat(List.of(poll().after(parent), poll().afterAny(parent)))
                .map(draft -> refusalOf(() -> cluster.send(draft)))
                .containsOnly("BAD_REQUEST: a schedule cannot wait for a job. Leave out --after and --after-any.");
    }

    @Test
    void neitherADryRunNorARefusalLeavesASchedule() {
        cluster.dryRun(poll());
        refusalOf(() -> cluster.send(poll().priority(-1)));
        refusalOf(() -> cluster.send(gpus(0).cron("never", "0 0 30 2 *", "UTC")));

        cluster.advance(ofHours(1));

        assertThat(cluster.scheduler.schedules()).isEmpty();
        assertThat(cluster.disk.jobs).isEmpty();
    }

    private static Draft poll() {
        return gpus(0).every("poll", ofMinutes(10));
    }

    private Schedule schedule() {
        return cluster.scheduler.schedules().get(0);
    }

    private void remove(String by, boolean admin) {
        cluster.scheduler.removeSchedule(RemoveSchedule.newBuilder()
                .setName("poll")
                .setBy(by)
                .setByAdmin(admin)
                .build());
        cluster.commit();
    }

    private List<Long> minutesOfSubmissions() {
        return cluster.disk.jobs.values().stream()
                .map(job -> ofMillis(job.getSubmitTime() - FakeCluster.START.toEpochMilli())
                        .toMinutes())
                .toList();
    }
}
