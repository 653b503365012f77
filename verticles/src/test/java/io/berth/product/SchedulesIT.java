package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SchedulesIT extends OwnNode {
    @Test
    void schedulesAndWaitingListsSurviveAKillAndNeverOverlap() throws Exception {
        machine.configure("cpus: 4").start();
        machine.berth("submit", "--name", "poll", "--every", "1s", gate("poll")).succeeds();
        machine.berth("submit", "--name", "yearly", "--cron", "0 3 1 7 *", "--time-zone", "Asia/Tokyo", "true")
                .succeeds();
        machine.berth("submit", "--name", "poll", "--every", "1h", "true").isRefused("NAME_TAKEN");
        String held = machine.shell("printf 'echo a\\necho b\\n' | \"$BERTH\" submit --hold --from -")
                .succeeds()
                .stdout()
                .strip();

        machine.killDaemon();
        machine.start();

        eventually(() -> machine.list("schedules").get(0).getString("skipped").equals("job 1 had not ended"));
        assertThat(machine.list("schedules").get(1).getString("next_time")).contains("-06-30T18:00:00");
        assertThat(machine.list("jobs")).hasSize(2);
        machine.berth("jobs", "release", held).succeeds();
        assertThat(machine.berth("logs", "-f", held).succeeds().stdout()).isEqualTo("a\nb\n");
        machine.open("poll");
        machine.berth("schedules", "remove", "yearly").succeeds();
        eventually(() -> !machine.list("schedules").get(0).getString("last_job").equals("1"));
        assertThat(machine.list("schedules")).hasSize(1);
    }

    @Test
    void hookGetsAJobsTextAsDataAndASlowOneDelaysNothing() throws Exception {
        Path directory = machine.directory;
        String hook =
                "cd " + directory + "; echo \"$BERTH_JOB_STATE $BERTH_JOB_NAME\" >told-$BERTH_JOB_ID; " + gate("hook");
        machine.configure("on_job_end:", "  command: '" + hook + "'").start();

        machine.berth("run", "--name", "$(touch injected)", "false").exits(1);
        machine.berth("run", "true").succeeds();

        assertThat(machine.awaitFile("told-1")).isEqualTo("FAILED $(touch injected)");
        assertThat(machine.awaitFile("told-2")).isEqualTo("COMPLETED");
        assertThat(directory.resolve("injected")).doesNotExist();
    }
}
