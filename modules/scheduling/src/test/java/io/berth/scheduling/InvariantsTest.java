package io.berth.scheduling;

import static io.berth.scheduling.FakeCluster.code;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Exits;
import io.berth.api.JobStates;
import io.berth.api.Units;
import io.berth.api.bus.Launch;
import io.berth.api.bus.SubmitJob;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.Grant;
import io.berth.api.records.JobDraft;
import io.berth.api.records.JobRecord;
import io.berth.api.v1.JobState;
import io.berth.scheduling.requirement.Requirements;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random commands, crashes and lost orders. What the workers were told to run is the judge, not the core's ledger. */
class InvariantsTest {
    private static final List<String> REQUIREMENTS = List.of("", "", "", "ad.gpu_count >= 2", "ad.name != 'n0'");
    private static final List<Double> GPUS = List.of(0.0, 0.25, 0.5, 1.0, 1.0, 2.0, 4.0);

    @Property(tries = 200, seed = "20261225")
    void coreNeverOverGrantsStartsNothingTwiceAndLeavesNothingWaitingThatFits(@ForAll long seed) {
        Random random = new Random(seed);
        FakeCluster cluster = new FakeCluster();
        int nodes = 1 + random.nextInt(3);
        for (int node = 0; node < nodes; node++) {
            cluster.join(new FakeWorker("n" + node, random.nextInt(5), 2 + random.nextInt(7), 4096));
        }
        for (int step = 0; step < 150; step++) {
            cluster.advance(Duration.ofMillis(random.nextInt(5000)));
            act(cluster, random);
            cluster.workers.forEach(InvariantsTest::assertWithinCapacity);
            assertEveryWaitingJobIsBlocked(cluster);
        }

        finishEverything(cluster);

        assertThat(cluster.launches()).extracting(Launch::getId).doesNotHaveDuplicates();
        assertThat(cluster.disk.jobs.values())
                .filteredOn(job -> !JobStates.hasEnded(job.getState()))
                .allSatisfy(job -> assertThat(cluster.reason(job.getId())).startsWith("fits no node"));
        assertThat(cluster.nodeViews.values())
                .allSatisfy(node -> assertThat(node.getRunningTasks()).isZero());
    }

    private static void act(FakeCluster cluster, Random random) {
        FakeWorker worker = pick(cluster.workers, random);
        int choice = random.nextInt(100);
        if (choice < 40) {
            cluster.submit(randomJob(random));
        } else if (choice < 75 && !worker.running().isEmpty()) {
            Exit.Builder exit = random.nextInt(8) == 0
                    ? Exits.withoutStatus(Exit.Kind.NOT_STARTED, "refused").toBuilder()
                    : code(random.nextInt(2));
            worker.end(pick(worker.running(), random).getId(), exit, cluster.now);
            cluster.report(worker, random.nextBoolean());
        } else if (choice < 85) {
            cluster.cancel(1 + random.nextInt(cluster.disk.jobs.size() + 1));
        } else if (choice < 90) {
            worker.problem = random.nextBoolean() ? "sick" : "";
            cluster.report(worker, false);
        } else if (choice < 93) {
            cluster.losingOrders = true;
        } else if (choice < 95) {
            worker.reboot();
            cluster.report(worker, true);
        } else {
            // Neither of these reaches the disk.
            cluster.scheduler.submit(
                    SubmitJob.newBuilder().setDraft(randomJob(random)).build(), Requirements.compile(""), cluster.now);
            cluster.scheduler.report(worker.report(true, cluster.now), cluster.now);
            cluster.restart();
        }
    }

    private static JobDraft.Builder randomJob(Random random) {
        JobDraft.Builder job = FakeCluster.job(pick(GPUS, random), random.nextInt(5) / 2.0, 1024 * random.nextInt(3));
        job.getJobBuilder()
                .setPriority(random.nextInt(3))
                .getSpecBuilder()
                .setRequirement(pick(REQUIREMENTS, random))
                .setTaskCount(random.nextInt(6) == 0 ? 3 : 1);
        return job;
    }

    private static void assertWithinCapacity(FakeWorker worker) {
        List<Grant> grants =
                worker.running().stream().map(AttemptStatus::getGrant).toList();
        assertThat(grants.stream().mapToInt(Grant::getCpuMillis).sum())
                .isLessThanOrEqualTo(worker.offer.getCpuMillis());
        assertThat(grants.stream().mapToInt(Grant::getMemoryMb).sum()).isLessThanOrEqualTo(worker.offer.getMemoryMb());
        Map<String, Integer> shares = new HashMap<>();
        grants.forEach(grant ->
                grant.getGpusList().forEach(gpu -> shares.merge(gpu.getGpuId(), gpu.getMillionths(), Integer::sum)));
        assertThat(shares).allSatisfy((gpu, millionths) -> {
            assertThat(gpu).startsWith(worker.offer.getName());
            assertThat(millionths).isLessThanOrEqualTo(Units.WHOLE_GPU);
        });
    }

    /** The reasons come from a full search, so they catch a job that the dispatcher's shortcuts passed over. */
    private static void assertEveryWaitingJobIsBlocked(FakeCluster cluster) {
        List<Long> waiting = cluster.disk.jobs.values().stream()
                .filter(job -> job.getState() == JobState.QUEUED)
                .map(JobRecord::getId)
                .toList();
        assertThat(cluster.scheduler.waitingJobs()).isEqualTo(waiting.size());
        assertThat(cluster.scheduler.waitReasons(waiting))
                .hasSameSizeAs(waiting)
                .doesNotContainValue("about to start");
    }

    private static void finishEverything(FakeCluster cluster) {
        cluster.workers.forEach(worker -> worker.problem = "");
        cluster.restart();
        while (cluster.workers.stream().anyMatch(worker -> !worker.attempts.isEmpty())) {
            for (FakeWorker worker : cluster.workers) {
                worker.running().forEach(status -> worker.end(status.getId(), code(0), cluster.now));
                cluster.report(worker, false);
            }
        }
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
