package io.berth.cli.commands;

import io.berth.api.v1.JobState;
import io.berth.api.v1.ListTasksRequest;
import io.berth.cli.client.BerthClient;
import io.berth.cli.output.JobJson;
import io.berth.cli.output.JobText;
import io.berth.cli.output.Json;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {"List the tasks of an array or a gang.", "Those that have never started are left out."},
        footer = {"  berth jobs tasks 42 -s failed", "  berth jobs tasks 42 --json | jq -r '.[].id'"})
public final class TasksCommand implements BerthCommand {
    @Parameters(paramLabel = "ID", description = "The job.")
    String id = "";

    @Option(
            names = {"-s", "--state"},
            paramLabel = "STATE",
            split = ",",
            converter = Converters.State.class,
            description = "Only queued, running, completed, failed or cancelled tasks.")
    List<JobState> states = new ArrayList<>();

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        ListTasksRequest filter =
                ListTasksRequest.newBuilder().setId(id).addAllStates(states).build();
        BerthClient client = invocation.connect();
        if (json.enabled) {
            Json.print(invocation.terminal(), out -> {
                out.beginArray();
                client.listTasks(filter, page -> page.forEach(task -> JobJson.job(out, task)));
                out.endArray();
            });
        } else {
            client.listTasks(filter, JobText.table(invocation.terminal())::print);
        }
        return OK;
    }
}
