package io.berth.cli.commands;

import io.berth.api.v1.JobState;
import io.berth.api.v1.ListJobsRequest;
import io.berth.cli.client.BerthClient;
import io.berth.cli.output.JobText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {
            "List every failed job in the history.",
            "These have no retries left; `berth jobs retry` revives them."
        },
        footer = {"  berth jobs failed", "  berth jobs retry $(berth jobs failed --json | jq -r '.[].id')"})
public final class FailedCommand implements BerthCommand {
    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        ListJobsRequest filter = ListJobsRequest.newBuilder()
                .addStates(JobState.FAILED)
                .setAll(true)
                .build();
        BerthClient client = invocation.connect();
        if (json.enabled) {
            JobsCommand.printJson(client, filter, invocation.terminal());
        } else {
            client.listJobs(filter, JobText.deadLetterTable(invocation.terminal())::print);
        }
        return OK;
    }
}
