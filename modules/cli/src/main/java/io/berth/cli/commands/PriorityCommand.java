package io.berth.cli.commands;

import io.berth.api.v1.UpdateJobRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Change a waiting job's priority.", "Only an admin may go below the node's min_priority."},
        footer = {"  berth jobs priority 42 20    # later", "  berth jobs priority 42 -5    # sooner"})
public final class PriorityCommand implements BerthCommand {
    @Parameters(index = "0", paramLabel = "ID", description = "The job.")
    String id = "";

    @Parameters(index = "1", paramLabel = "N", converter = Converters.Priority.class, description = "Lower runs first.")
    int priority;

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        UpdateJobRequest change =
                UpdateJobRequest.newBuilder().setId(id).setPriority(priority).build();
        new JobChanges(invocation, json.enabled).update(change, "priority " + priority);
        return OK;
    }
}
