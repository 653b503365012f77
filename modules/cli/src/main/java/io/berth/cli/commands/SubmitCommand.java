package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = "Queue a job and print its id.",
        footer = {
            "  berth submit --gpus 1 --name sweep python train.py --lr 0.01",
            "  berth submit -w 2h 'make data && make model'",
            "  berth wait $(berth submit ./evaluate.sh)"
        })
public final class SubmitCommand implements BerthCommand {
    @Mixin
    JobArguments job = new JobArguments();

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        SubmitRequest request = job.toRequest(invocation.caller());
        SubmitResponse response = Submissions.submit(invocation.connectOrStart(), request, invocation.terminal());
        if (json.enabled) {
            Submissions.printJson(response, invocation.terminal());
        } else {
            invocation.terminal().print(response.getId());
        }
        return OK;
    }
}
