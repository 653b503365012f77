package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import io.berth.cli.client.BerthClient;
import io.berth.cli.output.Json;
import io.berth.cli.output.SchedulingJson;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = "Queue a job and print its id.",
        footer = {
            "  berth submit --gpus 1 --name sweep python train.py --lr 0.01",
            "  berth submit -w 2h 'make data && make model'",
            "  berth submit --gpus 0.25 --array 0-99%%8 python train.py --seed {index}",
            "  berth submit --from commands.txt --max-running 4 --after 41,42",
            "  berth submit --script train.sbatch",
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
        List<SubmitRequest.Builder> requests = job.toRequests(invocation);
        if (requests.size() > 1 && (schedule.every != null || schedule.cron != null)) {
            throw new UsageException("a schedule submits one job, and the script has " + requests.size() + " blocks");
        }
        requests.forEach(schedule::addTo);
        return json.enabled ? submitAsJson(invocation, requests) : submitAsText(invocation, requests);
    }

    private static int submitAsText(Invocation invocation, List<SubmitRequest.Builder> requests) {
        requests.forEach(request -> Submissions.submitAndReport(invocation, request.build(), false, id -> id));
        return OK;
    }

    /** Several jobs make an array, which after a refusal still has those that came before. */
    private int submitAsJson(Invocation invocation, List<SubmitRequest.Builder> requests) {
        BerthClient client = invocation.connectOrStart();
        Function<SubmitRequest.Builder, SubmitResponse> submit =
                request -> Submissions.submit(client, request.build(), invocation.terminal()).toBuilder()
                        .addAllWarnings(job.scriptWarnings)
                        .build();
        if (requests.size() == 1) {
            SubmitResponse response = submit.apply(requests.get(0));
            Json.print(invocation.terminal(), out -> SchedulingJson.submission(out, response));
            return OK;
        }
        List<SubmitResponse> responses = new ArrayList<>();
        try {
            requests.forEach(request -> responses.add(submit.apply(request)));
        } finally {
            Json.print(invocation.terminal(), out -> out.array(responses, SchedulingJson::submission));
        }
        return OK;
    }
}
