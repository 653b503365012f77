package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = "Queue a job and print its id.",
        footer = {
            "  berth submit --gpus 1 --name sweep python train.py --lr 0.01",
            "  berth submit -w 2h 'make data && make model'",
            "  berth submit --gpus 0.25 --array 0-99%%8 python train.py --seed {index}",
            "  berth submit --from commands.txt --max-running 4 --after 41,42",
            "  berth submit --name backup --cron '0 3 * * *' ./backup.sh",
            "  berth wait $(berth submit ./evaluate.sh)"
        })
public final class SubmitCommand implements BerthCommand {
    @Mixin
    JobArguments job = new JobArguments();

    @Mixin
    ScheduleOptions schedule = new ScheduleOptions();

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        SubmitRequest.Builder request = job.toRequest(invocation.caller());
        schedule.addTo(request);
        return Submissions.submitAndReport(invocation, request.build(), json.enabled, id -> id);
    }
}
