package io.berth.cli.commands;

import io.berth.api.v1.LogStream;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.cli.client.BerthClient;
import io.berth.cli.client.LogFollower;
import io.berth.cli.client.Retry;
import io.berth.cli.output.LogPrinter;
import io.berth.config.Patience;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Print a job's output.", "The bytes are unchanged, and each stream goes to its own."},
        footer = {"  berth logs 42", "  berth logs -f --tail 20 42", "  berth logs --stdout 42 > results.csv"})
public final class LogsCommand implements BerthCommand {
    @Parameters(
            paramLabel = "ID",
            description =
                    "The job, or one task as JOB.INDEX. An array's logs come task by task, and a gang's lines begin with their rank.")
    String id = "";

    @Option(
            names = {"-f", "--follow"},
            description = "Go on until the job ends.")
    boolean follow;

    @Option(
            names = "--tail",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Begin N lines before the end of each stream.")
    @Nullable
    Integer tailLines;

    @Option(names = "--stdout", description = "Only the job's stdout.")
    boolean stdout;

    @Option(names = "--stderr", description = "Only the job's stderr.")
    boolean stderr;

    @Option(
            names = "--attempt",
            paramLabel = "N",
            converter = Converters.Ordinal.class,
            description = "That attempt, from 1 (default: the latest).")
    int attempt;

    @Override
    public int run(Invocation invocation) {
        StreamLogsRequest request = toRequest();
        BerthClient client = invocation.connect();
        LogPrinter printer = new LogPrinter(invocation.terminal());
        Retry retry = follow
                ? Retry.forWatching(Patience.endless(), invocation.terminal()::say, "berth logs -f " + id)
                : client.throughFailover();
        new LogFollower(client, retry, request).follow(printer);
        return OK;
    }

    private StreamLogsRequest toRequest() {
        if (stdout && stderr) {
            throw new UsageException("--stdout and --stderr exclude each other; with neither you get both");
        }
        StreamLogsRequest.Builder request =
                StreamLogsRequest.newBuilder().setId(id).setAttempt(attempt).setFollow(follow);
        if (stdout || stderr) {
            request.setStream(stdout ? LogStream.STDOUT : LogStream.STDERR);
        }
        if (tailLines != null) {
            request.setTailLines(tailLines);
        }
        return request.build();
    }
}
