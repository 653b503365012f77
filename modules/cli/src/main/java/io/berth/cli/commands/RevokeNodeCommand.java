package io.berth.cli.commands;

import io.berth.api.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Revoke a worker's certificate, and remove it from the cluster.",
            "Its running tasks are retried elsewhere, as after the loss of a node; drain it first to let them finish. Every invite made so far stops working."
        },
        footer = {"  berth nodes revoke gpu-7"})
public final class RevokeNodeCommand implements BerthCommand {
    @Parameters(paramLabel = "NAME", description = "The worker, which need not be running.")
    String name = "";

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        int interrupted = invocation.connect().revokeNode(name).getInterruptedTasks();
        json.printOutcome(
                invocation.terminal(),
                name,
                "revoked, and with it every invite made so far",
                out -> out.field("interrupted_tasks", interrupted));
        if (interrupted > 0) {
            invocation
                    .terminal()
                    .say(
                            "it was running " + Text.count(interrupted, "task")
                                    + ". Any with no retry left is in `berth jobs failed`, and `berth jobs retry` runs it again.");
        }
        return OK;
    }
}
