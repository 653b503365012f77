package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import io.berth.cli.client.BerthClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {
            "Run a job, show its output and exit with its code.",
            "Ctrl-C cancels the job. A hang-up leaves it running."
        },
        footer = {
            "  berth run --gpus 1 python train.py --epochs 3",
            "  berth run --cpus 8 --memory 16G 'make -j8 && make test'",
            "  berth run --gpus 1 --require 'ad.gpu_memory_mb[0] >= 40000' ./big.sh"
        })
public final class RunCommand implements BerthCommand {
    @Mixin
    JobArguments job = new JobArguments();

    @Override
    public int run(Invocation invocation) {
        SubmitRequest request = job.toRequest(invocation.caller());
        BerthClient client = invocation.connectOrStart();
        Interruptions interruptions = Interruptions.install(client, invocation.terminal());
        String id = Submissions.submit(client, request, invocation.terminal()).getId();
        interruptions.submitted(id);
        return new AttachedJob(id, client, invocation.terminal(), interruptions).watchToEnd();
    }
}
