package io.berth.scheduling;

import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.scheduling.Draft.job;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.v1.Explanation.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Plays the same cluster with and without later jobs, and compares when the first blocked job starts. */
class ReservationPropertyTest {
    private static final List<Double> GPUS = List.of(0.0, 0.0, 0.25, 0.5, 1.0, 1.0, 2.0);

    @Property(tries = 100, seed = "7", shrinking = ShrinkingMode.OFF)
    void laterJobsNeverDelayItWhenJobsRunToTheirWalltimes(@ForAll long seed) {
        assertThat(minutesWaited(seed, true, 4)).as("seed %s", seed).isEqualTo(minutesWaited(seed, true, 0));
    }

    @Property(tries = 100, seed = "7", shrinking = ShrinkingMode.OFF)
    void laterJobsThatNeverEndNeverDelayItWhenThereAreNoWalltimes(@ForAll long seed) {
        assertThat(minutesWaited(seed, false, 4)).as("seed %s", seed).isEqualTo(minutesWaited(seed, false, 0));
    }

    private static int minutesWaited(long seed, boolean walltimes, int laterJobsAMinute) {
        Random random = new Random(seed);
        FakeCluster cluster = new FakeCluster();
        // Without walltimes nobody can know which of several nodes will be free first.
        int nodes = walltimes ? 1 + random.nextInt(2) : 1;
        for (int node = 0; node < nodes; node++) {
            cluster.join(FakeWorker.of("n" + node, 4).maxJobs(random.nextInt(2) * 6));
        }
        Map<Long, Integer> minutesToRun = new HashMap<>();
        for (int ahead = 0; ahead < 6 * nodes; ahead++) {
            int minutes = 1 + random.nextInt(8);
            Draft draft = draft(random).walltime(ofMinutes(walltimes ? minutes : 0));
            if (cluster.dryRun(draft).getVerdict() == Verdict.NOT_WAITING) {
                minutesToRun.put(cluster.submit(draft), minutes);
            }
        }
        Draft large = job(
                List.of(0.0, 0.75, 1.0, 2.0, 3.0, 4.0).get(random.nextInt(6)),
                random.nextInt(9),
                4096 * random.nextInt(5));
        long blocked = cluster.submit(random.nextInt(10) == 0 ? large.exclusive() : large);

        int waited = 0;
        while (cluster.state(blocked) == QUEUED && waited < 20) {
            for (int later = 0; later < laterJobsAMinute; later++) {
                int minutes = walltimes ? random.nextInt(8) : 0;
                minutesToRun.put(
                        cluster.submit(draft(random).by("bob").priority(1000).walltime(ofMinutes(minutes))), minutes);
            }
            cluster.advance(ofMinutes(1));
            waited++;
            endWhatIsDue(cluster, minutesToRun);
        }
        return waited;
    }

    private static void endWhatIsDue(FakeCluster cluster, Map<Long, Integer> minutesToRun) {
        cluster.inOneBatch(() -> cluster.runningJobs().stream()
                .filter(job -> cluster.now - cluster.record(job).getStartTime() == minutesToRun.get(job) * 60_000L)
                .forEach(cluster::finish));
    }

    private static Draft draft(Random random) {
        return job(GPUS.get(random.nextInt(GPUS.size())), random.nextInt(4), 2048 * random.nextInt(3));
    }
}
