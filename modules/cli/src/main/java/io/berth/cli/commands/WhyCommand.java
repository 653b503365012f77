package io.berth.cli.commands;

import io.berth.api.v1.Explanation;
import io.berth.cli.output.ExplanationText;
import io.berth.cli.output.Json;
import io.berth.cli.output.SchedulingJson;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Say why a job is waiting.",
            "It gives its place in the queue too, and an estimated start if the jobs before it have walltimes."
        },
        footer = {"  berth why 42", "  berth why 42 --json | jq -r .verdict"})
public final class WhyCommand implements BerthCommand {
    @Parameters(paramLabel = "ID", description = "The job, or one task as JOB.INDEX.")
    String id = "";

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        Explanation explanation = invocation.connect().explainJob(id);
        if (json.enabled) {
            Json.print(invocation.terminal(), out -> SchedulingJson.explanation(out, explanation));
        } else {
            ExplanationText.print(invocation.terminal(), explanation);
        }
        return OK;
    }
}
