package io.berth.batch.script.step;

import io.berth.batch.script.HostList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * The small program behind a script's {@code srun} and {@code scontrol}, and behind the ranks of a script with several
 * nodes. It runs as part of the job, under its account. {@code steps.sh} starts it, with the attempt's folder and a verb.
 */
public final class StepsMain {
    private static final int FAILED = 1;

    private StepsMain() {}

    public static void main(String[] arguments) throws InterruptedException {
        String verb = arguments[1];
        int code;
        try {
            code = run(
                    new StepFolder(Path.of(arguments[0])),
                    verb,
                    List.of(arguments).subList(2, arguments.length));
        } catch (IllegalArgumentException | IOException failure) {
            System.err.println((verb.startsWith("s") ? verb + " (Berth): " : "berth: ") + failure.getMessage());
            code = FAILED;
        }
        System.exit(code);
    }

    private static int run(StepFolder folder, String verb, List<String> words)
            throws IOException, InterruptedException {
        return switch (verb) {
            case "srun" -> new Srun(folder, Surroundings.ofShell(), words).run();
            case "scontrol" -> showHostnames(words, Surroundings.ofShell());
            case "lead" -> Leader.run(folder, Surroundings.ofShell());
            case "follow" -> new Follower(folder, Surroundings.ofShell()).run();
            default ->
                throw new IllegalArgumentException(
                        "this job is not Slurm's, so its ids mean nothing there. Use `berth cancel`.");
        };
    }

    private static int showHostnames(List<String> words, Surroundings shell) {
        if (words.size() < 2
                || words.size() > 3
                || !words.get(0).equals("show")
                || !words.get(1).matches("hostnames?")) {
            throw new IllegalArgumentException(
                    "only `scontrol show hostnames [LIST]` works in a Berth job. For the rest, use `berth status` and `berth jobs`.");
        }
        HostList.expand(words.size() == 3 ? words.get(2) : shell.variable("SLURM_JOB_NODELIST"))
                .forEach(System.out::println);
        return 0;
    }
}
