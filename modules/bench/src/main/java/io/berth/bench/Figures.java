package io.berth.bench;

import java.time.Duration;
import java.util.List;

/**
 * How well a policy served a workload. Jobs that never ran are in none of these.
 *
 * @param utilisation the share of the cluster in use, from the first arrival to the last end
 */
record Figures(int jobsRun, double meanBoundedSlowdown, Duration meanWait, Duration longestWait, double utilisation) {
    static Figures of(Workload workload, List<Run> runs) {
        long firstMs = workload.jobs().get(0).submitMs();
        long spanMs = runs.stream().mapToLong(Run::endMs).max().orElse(firstMs) - firstMs;
        double used = runs.stream()
                .map(Run::job)
                .mapToDouble(job -> (double) job.runMs() * job.nodes() * job.width())
                .sum();
        return new Figures(
                runs.size(),
                runs.stream().mapToDouble(Run::boundedSlowdown).average().orElse(Double.NaN),
                Duration.ofMillis(Math.round(
                        runs.stream().mapToLong(Run::waitMs).average().orElse(0))),
                Duration.ofMillis(runs.stream().mapToLong(Run::waitMs).max().orElse(0)),
                used / Math.max(1, spanMs) / workload.nodes() / workload.unitsPerNode());
    }
}
