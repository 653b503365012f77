package io.berth.bench.speed;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import io.berth.bench.CoreTrial;
import java.io.File;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs each {@link CoreTrial} in a JVM of its own, so that none inherits the heap or the compiled code of another. */
final class CoreTrials {
    record Trial(String name, int nodes, int waitingTasks) {}

    private static final int EVENTS = 100_000;

    private final Stage stage;
    private final Map<Trial, ListMultimap<String, Double>> figures = new LinkedHashMap<>();

    /** The trials take turns, round by round. */
    CoreTrials(Stage stage, Trial... trials) {
        this.stage = stage;
        for (int round = 0; round < stage.rounds(); round++) {
            List.of(trials).forEach(this::run);
        }
    }

    double median(Trial trial, String figure) {
        return Quantiles.median().compute(requireNonNull(figures.get(trial)).get(figure));
    }

    private void run(Trial trial) {
        String output = stage.program(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UseSerialGC",
                        // Else a full collection leaves some garbage in place, which would count as live.
                        "-XX:MarkSweepAlwaysCompactCount=1",
                        "-Xms1g",
                        "-Xmx2g",
                        "-cp",
                        absoluteClassPath(),
                        CoreTrial.class.getName(),
                        trial.name(),
                        Integer.toString(stage.scaled(trial.nodes())),
                        Integer.toString(stage.scaled(trial.waitingTasks())),
                        Integer.toString(stage.scaled(EVENTS)))
                .run();
        ListMultimap<String, Double> own = figures.computeIfAbsent(trial, first -> ArrayListMultimap.create());
        Splitter.on('\n')
                .withKeyValueSeparator(' ')
                .split(output)
                .forEach((name, value) -> own.put(name, Double.valueOf(value)));
        stage.say(trial + ": " + output.replace("\n", ", "));
    }

    /** The trial runs in another directory. */
    private static String absoluteClassPath() {
        return Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(System.getProperty("java.class.path"))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
    }
}
