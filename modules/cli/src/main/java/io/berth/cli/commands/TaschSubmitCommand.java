package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import io.berth.cli.caller.RawText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Queue a job as Tasch did; `berth submit` is the usual way.",
            "Options may follow the command, and -e is also split at commas.",
            "ad.cpu_cores >= N and ad.total_memory_mb >= N also reserve that much, unless --cpus or --memory is given."
        },
        footer = {
            "  berth jobs submit 'ad.gpu_count >= 1' 'python train.py' --gpus 1",
            "  berth jobs submit true 'echo $A $B' -e A=1,B=2"
        })
public final class TaschSubmitCommand implements BerthCommand {
    @Parameters(index = "0", paramLabel = "EXPR", description = "A CEL requirement over the node's ad.")
    String requirement = "";

    @Parameters(index = "1", paramLabel = "CMD", description = "A line for the shell.")
    String line = "";

    @Mixin
    JobOptions options = new JobOptions();

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        options.array.requireRangeIfCapped();
        options.splitVariablesAtCommas(invocation.terminal());
        SubmitRequest request = options.toRequest(invocation.caller())
                .setRequire(requirement)
                .addRawArgv(RawText.encode(line))
                .setRawShell(true)
                .setReserveFromRequire(true)
                .build();
        return Submissions.submitAndReport(invocation, request, json.enabled, id -> "ID: " + id + "\nStatus: QUEUED");
    }
}
