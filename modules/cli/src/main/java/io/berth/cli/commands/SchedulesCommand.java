package io.berth.cli.commands;

import io.berth.api.v1.Schedule;
import io.berth.cli.output.Json;
import io.berth.cli.output.ScheduleText;
import io.berth.cli.output.SchedulingJson;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {"List the recurring jobs.", "`berth submit` makes one with --every or --cron."},
        footer = {"  berth schedules", "  berth schedules remove backup"})
public final class SchedulesCommand implements BerthCommand {
    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        List<Schedule> schedules = invocation.connect().listSchedules();
        if (json.enabled) {
            Json.print(invocation.terminal(), out -> out.array(schedules, SchedulingJson::schedule));
        } else {
            ScheduleText.table(invocation.terminal()).print(schedules);
        }
        return OK;
    }
}
