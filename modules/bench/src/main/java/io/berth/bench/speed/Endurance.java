package io.berth.bench.speed;

import com.google.common.collect.Lists;
import io.berth.api.v1.JobState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Separate jobs pass through one node in waves, each with its process, its logs and its row in the history. */
final class Endurance implements Benchmark {
    private static final int WAVES = 100;
    private static final int JOBS_A_WAVE = 5000;

    /** The first fifth fills the caches and lets the compiler finish, and the second is compared with the last. */
    private static final int WAVES_A_PART = WAVES / 5;

    @Override
    public String name() {
        return "endurance";
    }

    @Override
    public boolean isOnlyOnRequest() {
        return true;
    }

    @Override
    public void run(Stage stage, Results results) {
        BerthNode node = BerthNode.alone(stage, "berth", "cpus: 8").start();
        Api api = node.connect();
        Footprint footprint = Footprint.of(node);
        ShellJobs jobs = new ShellJobs(stage, "/bin/true");
        int jobsAWave = stage.scaled(JOBS_A_WAVE);

        List<Double> residentMib = new ArrayList<>();
        for (int wave = 1; wave <= WAVES; wave++) {
            api.awaitSuccess(api.submitMany(jobs, jobsAWave));
            residentMib.add(footprint.residentMib());
            if (wave % (WAVES_A_PART / 2) == 0) {
                stage.say(wave * jobsAWave + " jobs: " + Math.round(footprint.residentMib()) + " MiB");
            }
        }
        if (!api.jobsThatAre(JobState.FAILED, JobState.CANCELLED).isEmpty()) {
            throw new BenchException("some jobs failed");
        }

        List<List<Double>> parts = Lists.partition(residentMib, WAVES_A_PART);
        double early = Collections.max(parts.get(1));
        double late = Collections.max(parts.get(parts.size() - 1));
        results.add("Memory from job 100,000 to 200,000", early, "MiB");
        results.add("Memory from job 400,000 to 500,000", late, "MiB");
        results.add("The later against the earlier", late / early, "times", Results.Goal.atMost(1.05));
    }
}
