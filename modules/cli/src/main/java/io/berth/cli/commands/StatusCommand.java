package io.berth.cli.commands;

import io.berth.api.v1.Job;
import io.berth.cli.output.JobJson;
import io.berth.cli.output.Json;
import io.berth.cli.output.StatusText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = "Show a job, its attempts and the end of its output.",
        footer = {"  berth status 42", "  berth status 42 --json | jq .exit_code"})
public final class StatusCommand implements BerthCommand {
    @Parameters(paramLabel = "ID", description = "The job, or one task as JOB.INDEX.")
    String id = "";

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        Job job = invocation.connect().getJob(id);
        if (json.enabled) {
            Json.print(invocation.terminal(), out -> JobJson.job(out, job));
        } else {
            StatusText.print(invocation.terminal(), job);
        }
        return OK;
    }
}
