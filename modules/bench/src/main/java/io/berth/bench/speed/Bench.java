package io.berth.bench.speed;

import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line of scripts/bench. */
@Command(
        name = "bench",
        description =
                "Measures Berth as shipped, in turns with the peers that are installed, and prints medians and ratios.")
public final class Bench implements Callable<Integer> {
    private static final List<Benchmark> ALL = List.of(
            new ShortJobs(),
            new Submissions(),
            new StartLatency(),
            new Commands(),
            new LongList(),
            new LongLog(),
            new IdleNode(),
            new LongQueue(),
            new Endurance(),
            new ManyWorkers(),
            new CoreAlone(),
            new CoreAtScale());

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Turns that each contender gets. Default: ${DEFAULT-VALUE}")
    int rounds = 3;

    @Option(
            names = "--scale",
            paramLabel = "SHARE",
            description = "Shrinks every workload, for a trial. Default: ${DEFAULT-VALUE}")
    double scale = 1;

    @Option(
            names = "--without",
            paramLabel = "PROGRAM",
            split = ",",
            description = "Peers to leave out, such as sbatch, dask, tsp, parallel or pueue.")
    Set<String> without = Set.of();

    @Parameters(
            paramLabel = "NAME",
            completionCandidates = Names.class,
            description = "Any of: ${COMPLETION-CANDIDATES}. Default: all but the longest.")
    List<String> names = List.of();

    private final CommandLine commandLine = new CommandLine(this);

    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return ALL.stream().map(Benchmark::name).iterator();
        }
    }

    private Bench() {}

    public static void main(String[] arguments) {
        System.exit(new Bench().commandLine.execute(arguments));
    }

    @Override
    public Integer call() {
        if (rounds < 1 || !(scale > 0 && scale <= 1)) {
            throw new ParameterException(
                    commandLine, "--rounds must be at least 1, and --scale above 0 and at most 1.");
        }
        List<Benchmark> chosen = names.isEmpty()
                ? ALL.stream().filter(benchmark -> !benchmark.isOnlyOnRequest()).toList()
                : names.stream().map(this::find).toList();
        Results results = new Results(commandLine.getOut(), scale == 1);
        int failures = 0;
        for (Benchmark benchmark : chosen) {
            try (Stage stage = new Stage(rounds, scale, without, commandLine.getErr())) {
                benchmark.run(stage, results);
            } catch (BenchException failure) {
                commandLine.getErr().println("bench: " + benchmark.name() + " failed: " + failure.getMessage());
                failures++;
            }
        }
        return failures == 0 ? 0 : 1;
    }

    private Benchmark find(String name) {
        return ALL.stream()
                .filter(benchmark -> benchmark.name().equals(name))
                .findAny()
                .orElseThrow(() -> new ParameterException(
                        commandLine,
                        "There is no benchmark '" + name + "'. There are: " + String.join(", ", new Names())));
    }
}
