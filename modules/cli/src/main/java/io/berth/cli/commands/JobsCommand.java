package io.berth.cli.commands;

import io.berth.api.v1.ListJobsRequest;
import io.berth.cli.client.BerthClient;
import io.berth.cli.output.JobJson;
import io.berth.cli.output.JobText;
import io.berth.cli.output.Json;
import io.berth.cli.output.Terminal;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "List waiting, running and recent jobs.",
        footer = {"  berth jobs", "  berth jobs -s queued,running -u ada", "  berth jobs --all --json"})
public final class JobsCommand implements BerthCommand {
    @Option(
            names = {"-s", "--state"},
            paramLabel = "STATE",
            split = ",",
            converter = StateFilter.Converter.class,
            description = "Only queued, running, completed, failed or cancelled jobs.")
    List<StateFilter> filters = new ArrayList<>();

    @Option(
            names = {"-u", "--user"},
            paramLabel = "NAME",
            description = "Only this user's jobs.")
    String user = "";

    @Option(names = "--all", description = "The whole history.")
    boolean all;

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        ListJobsRequest filter = ListJobsRequest.newBuilder()
                .addAllStates(
                        filters.stream().flatMap(each -> each.states().stream()).toList())
                .setUser(user)
                .setAll(all || filters.stream().anyMatch(StateFilter::wholeHistory))
                .build();
        BerthClient client = invocation.connect();
        if (json.enabled) {
            printJson(client, filter, invocation.terminal());
        } else {
            client.listJobs(filter, JobText.table(invocation.terminal())::print);
        }
        return OK;
    }

    static void printJson(BerthClient client, ListJobsRequest filter, Terminal terminal) {
        Json.print(terminal, out -> {
            out.beginArray();
            client.listJobs(filter, page -> page.forEach(job -> JobJson.job(out, job)));
            out.endArray();
        });
    }
}
