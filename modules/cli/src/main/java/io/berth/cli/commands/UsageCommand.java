package io.berth.cli.commands;

import io.berth.api.v1.Usage;
import io.berth.cli.output.Json;
import io.berth.cli.output.SchedulingJson;
import io.berth.cli.output.UsageText;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {
            "Show each user's GPU and CPU hours, and limits.",
            "RECENT is what fair share counts, and PENALTY what it adds to the priority of the user's waiting jobs. TASKS and GPUS are running now, out of any limit."
        },
        footer = {"  berth usage", "  berth usage --json | jq 'map(.gpu_hours) | add'"})
public final class UsageCommand implements BerthCommand {
    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        List<Usage> users = invocation.connect().listUsage();
        if (json.enabled) {
            Json.print(invocation.terminal(), out -> out.array(users, SchedulingJson::usage));
        } else {
            UsageText.table(invocation.terminal()).print(users);
        }
        return OK;
    }
}
