package io.berth.bench;

import io.berth.config.ConfigException;
import io.berth.config.Policy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The command line of scripts/simulate. */
@Command(
        name = "simulate",
        description = "Replays a trace against the scheduler core. BERTH_<KEY> variables change its default policy.")
public final class Simulate {
    private static final int MOST_NODES = 100_000;

    private final Map<String, String> environment;
    private final CommandLine commandLine;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Simulate(Map<String, String> environment) {
        this.environment = environment;
        this.commandLine = new CommandLine(this).setExecutionExceptionHandler((failure, command, parsed) -> {
            if (!(failure instanceof TraceException || failure instanceof ConfigException)) {
                throw failure;
            }
            command.getErr().println("simulate: " + failure.getMessage());
            return 1;
        });
    }

    public static void main(String[] arguments) {
        System.exit(commandLine(System.getenv()).execute(arguments));
    }

    static CommandLine commandLine(Map<String, String> environment) {
        return new Simulate(environment).commandLine;
    }

    /** A trace has no submitter to try again later, so its queue has no limit. */
    static Policy policy(Map<String, String> environment) {
        Map<String, String> variables = new HashMap<>(environment);
        variables.put("BERTH_MAX_QUEUE_SIZE", "0");
        return Policy.of(variables);
    }

    @Command(description = "Packing: the share of GPU capacity allocated when demand exceeds it.")
    void openb(
            @Parameters(paramLabel = "DIR", description = "The folder of the node and pod lists.") Path folder,
            @Option(
                            names = "--nodes",
                            paramLabel = "FILE",
                            defaultValue = OpenbTrace.NODE_LIST,
                            description = "The node list, relative to DIR. Default: ${DEFAULT-VALUE}")
                    Path nodeList,
            @Option(
                            names = "--pods",
                            paramLabel = "FILE",
                            defaultValue = OpenbTrace.POD_LIST,
                            description = "The pod list, relative to DIR. Default: ${DEFAULT-VALUE}")
                    Path podList,
            @Option(
                            names = "--seed",
                            paramLabel = "N",
                            defaultValue = "" + PackingExperiment.FIRST_SEED,
                            description =
                                    "The first of the " + PackingExperiment.SEEDS + " seeds. Default: ${DEFAULT-VALUE}")
                    long firstSeed) {
        OpenbTrace trace = OpenbTrace.read(folder.resolve(nodeList), folder.resolve(podList));
        report().packing(trace, firstSeed, PackingExperiment.allocatedShares(trace, policy(environment), firstSeed));
    }

    @Command(description = "Backfill and fair share: jobs with users and time limits, on the CPUs of one node.")
    int swf(
            @Parameters(paramLabel = "FILE", description = "A trace in the Standard Workload Format.") Path file,
            @Option(names = "--processors", paramLabel = "N", description = "Default: the header's MaxProcs")
                    Optional<Integer> processors) {
        OptionalInt chosen = processors.stream()
                .mapToInt(count -> within("--processors", count, SwfTrace.MOST_PROCESSORS))
                .findAny();
        return compare(SwfTrace.read(file, chosen));
    }

    @Command(description = "Queueing without walltimes: jobs of whole GPUs, and gangs.")
    int itp(
            @Parameters(paramLabel = "FILE", description = "A CSV file with submission_time, duration and num_gpu.")
                    Path file,
            @Option(
                            names = "--nodes",
                            paramLabel = "N",
                            defaultValue = "" + ItpTrace.NODES,
                            description = "Nodes of " + ItpTrace.GPUS_PER_NODE + " GPUs. Default: ${DEFAULT-VALUE}")
                    int nodes) {
        return compare(ItpTrace.read(file, within("--nodes", nodes, MOST_NODES)));
    }

    private int compare(Workload workload) {
        Figures berth = Figures.of(workload, Replay.of(workload, policy(environment)));
        report().queueing(workload, berth, Figures.of(workload, FirstComeFirstServed.of(workload)));
        if (berth.jobsRun() < workload.jobs().size()) {
            commandLine.getErr().println("simulate: some jobs never started, and the figures leave them out.");
            return 1;
        }
        return 0;
    }

    private int within(String option, int value, int most) {
        if (value < 1 || value > most) {
            throw new ParameterException(commandLine, option + " must be from 1 to " + most + ", not " + value + ".");
        }
        return value;
    }

    private Report report() {
        return new Report(commandLine.getOut());
    }
}
