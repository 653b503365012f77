package io.berth.cli.commands;

import io.berth.api.v1.Job;
import io.berth.api.v1.RetryJobResponse;
import io.berth.cli.client.BerthClient;
import io.berth.cli.output.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Queue failed or cancelled jobs again.",
            "Each keeps its id. Of an array, only the tasks that did not complete run."
        },
        footer = {"  berth jobs retry 42", "  berth jobs retry 42 43.7"})
public final class RetryCommand implements BerthCommand {
    @Parameters(paramLabel = "ID", arity = "1..*", description = "The jobs, or tasks as JOB.INDEX.")
    List<String> ids = new ArrayList<>();

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        BerthClient client = invocation.connect();
        return new JobChanges(invocation, json.enabled)
                .changeEach(ids, id -> retry(id, client, invocation.terminal()), "retried");
    }

    private static Job retry(String id, BerthClient client, Terminal terminal) {
        RetryJobResponse response = client.retryJob(id);
        response.getWarningsList().forEach(warning -> terminal.warn("job " + id + ": " + warning));
        return response.getJob();
    }
}
