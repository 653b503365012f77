package io.berth.bench;

import io.berth.api.Text;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Function;

/** Prints the figures of an experiment. */
final class Report {
    private final PrintWriter out;

    Report(PrintWriter out) {
        this.out = out;
    }

    void packing(OpenbTrace trace, long firstSeed, double[] shares) {
        out.printf(
                "%s, %s, %s; GPU capacity allocated at %d%% demand%n",
                Text.count(trace.machines().size(), "node"),
                Text.count(trace.gpus(), "GPU"),
                Text.count(trace.pods().size(), "pod"),
                PackingExperiment.DEMAND_PERCENT);
        for (int turn = 0; turn < shares.length; turn++) {
            out.printf("%-12s%s%n", "seed " + (firstSeed + turn), percent(shares[turn]));
        }
        out.printf("%-12s%s%n", "mean", percent(Arrays.stream(shares).average().orElseThrow()));
    }

    void queueing(Workload workload, Figures berth, Figures baseline) {
        out.printf(
                "%s of %s, %s (%d dropped)%n",
                Text.count(workload.nodes(), "node"),
                Text.count(workload.unitsPerNode(), workload.unit().name()),
                Text.count(workload.jobs().size(), "job"),
                workload.droppedJobs());
        row("", "Berth", "FCFS");
        row(
                "jobs run",
                berth,
                baseline,
                figures -> figures.jobsRun() + " of " + workload.jobs().size());
        row("mean bounded slowdown", berth, baseline, figures -> decimal(figures.meanBoundedSlowdown()));
        row("mean wait", berth, baseline, figures -> hours(figures.meanWait()));
        row("longest wait", berth, baseline, figures -> hours(figures.longestWait()));
        row("utilisation", berth, baseline, figures -> percent(figures.utilisation()));
    }

    private void row(String label, Figures berth, Figures baseline, Function<Figures, String> cell) {
        row(label, cell.apply(berth), cell.apply(baseline));
    }

    private void row(String label, String berth, String baseline) {
        out.printf("%-22s %17s %17s%n", label, berth, baseline);
    }

    private static String hours(Duration time) {
        return String.format(
                Locale.ROOT,
                "%.3f h",
                (double) time.toMillis() / Duration.ofHours(1).toMillis());
    }

    private static String percent(double share) {
        return decimal(100 * share) + "%";
    }

    private static String decimal(double number) {
        return String.format(Locale.ROOT, "%.2f", number);
    }
}
