package io.berth.cli.commands;

import io.berth.api.JobStates;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.cli.client.BerthClient;
import io.berth.cli.client.Retry;
import io.berth.cli.output.JobJson;
import io.berth.cli.output.JobText;
import io.berth.cli.output.Json;
import io.berth.cli.output.Tasks;
import io.berth.cli.output.Terminal;
import io.berth.config.Patience;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Wait for jobs to end.", "Exits 0 only if all of them completed."},
        footer = {"  berth wait 42 43 && ./report.sh", "  berth wait --timeout 10m 42"})
public final class WaitCommand implements BerthCommand {
    private static final Duration TURN_WITH_PROGRESS = Duration.ofMillis(250);

    @Parameters(paramLabel = "ID", arity = "1..*", description = "The jobs, or tasks as JOB.INDEX.")
    List<String> ids = new ArrayList<>();

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = Converters.Span.class,
            description = "Give up after this long; the jobs go on.")
    @Nullable
    Duration timeout;

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        Terminal terminal = invocation.terminal();
        Collection<Job> jobs = awaitAll(invocation.connect(), terminal);
        terminal.clearProgress();

        int exitCode = OK;
        for (Job job : jobs) {
            if (job.getState() != JobState.COMPLETED) {
                terminal.say((JobStates.hasEnded(job.getState()) ? "" : "timed out; ") + JobText.summary(job));
                exitCode = FAILED;
            }
        }
        if (json.enabled) {
            Json.print(terminal, out -> out.array(jobs, JobJson::job));
        }
        return exitCode;
    }

    /** The jobs as last seen, in the order given. */
    private Collection<Job> awaitAll(BerthClient client, Terminal terminal) {
        Patience patience = timeout == null ? Patience.endless() : Patience.of(timeout);
        Retry retry = Retry.forWatching(patience, terminal::say, "berth wait " + String.join(" ", ids));
        Duration longestTurn = terminal.isAnimated() ? TURN_WITH_PROGRESS : BerthClient.LONGEST_WAIT;
        Queue<String> pending = new ArrayDeque<>(new LinkedHashSet<>(ids));
        int total = pending.size();

        Map<String, Job> seen = new LinkedHashMap<>();
        while (!pending.isEmpty()) {
            String id = pending.remove();
            boolean lastLook = patience.hasRunOut();
            // The first round does not wait, so that a mistyped id is refused now and not hours later.
            Duration turn = seen.containsKey(id) ? longestTurn : Duration.ZERO;
            Job job = retry.call(() -> client.waitForEnd(id, patience.remainingUpTo(turn)));
            seen.put(id, job);
            if (!JobStates.hasEnded(job.getState()) && !lastLook) {
                pending.add(id);
            }
            if (terminal.isAnimated()) {
                showProgress(seen.values(), total - seen.size(), terminal);
            }
        }
        return seen.values();
    }

    private static void showProgress(Collection<Job> jobs, int unseenJobs, Terminal terminal) {
        terminal.showProgress(
                jobs.stream().mapToLong(Tasks::ended).sum(),
                jobs.stream().mapToLong(Tasks::total).sum() + unseenJobs,
                jobs.stream().anyMatch(Tasks::isArray) ? "tasks ended" : "jobs ended");
    }
}
