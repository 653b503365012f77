package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static io.berth.product.Machine.isAlive;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CrashIT extends OwnNode {
    @Test
    void killRightAfter200AcknowledgedSubmissionsLosesNoneAndReusesNoId() throws Exception {
        machine.configure("cpus: 2").start();

        // Half of them can run, so the kill lands among launches and exits too.
        Run submissions = machine.shell("""
                seq 200 | xargs -P 3 -I N sh -c '"$BERTH" submit --gpus $((N % 2 * 99)) "echo \\$BERTH_JOB_ID >>ran"' && kill -9\s""" + machine.endpoint().pid());
        assertThat(submissions.process().waitFor()).isZero();
        List<String> ids = submissions.stdout().lines().toList();
        String next = machine.submit("true");

        assertThat(ids).hasSize(200).doesNotHaveDuplicates();
        assertThat(next).isEqualTo("201");
        machine.berth("wait", next).succeeds();
        eventually(() -> machine.list("jobs", "-s", "running").isEmpty());
        List<JsonObject> jobs = machine.list("jobs", "--all").subList(0, 200);
        assertThat(jobs).extracting(job -> job.getString("id")).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(jobs)
                .filteredOn(job -> job.getString("state").equals("QUEUED"))
                .hasSize(100);
        assertThat(Files.readAllLines(machine.directory.resolve("ran")))
                .hasSize(100)
                .doesNotHaveDuplicates();
    }

    @Test
    void exitDuringAnOutageIsRecordedOnceAndARunningJobKeepsItsPidAndGpu() throws Exception {
        machine.configure("gpus: 2", "cpus: 4").start();
        String failing = machine.submit(
                "--gpus",
                "1",
                "--retries",
                "0",
                "echo before; echo $$ >failing; " + gate("fail") + "; echo after; exit 3");
        String lasting = machine.submit("--gpus", "1", "echo $$ >lasting; " + gate("finish"));
        String waiting = machine.submit("--gpus", "2", "true");
        String failingPid = machine.awaitFile("failing");
        String lastingPid = machine.awaitFile("lasting");

        machine.killDaemon();
        machine.open("fail");
        eventually(() -> !isAlive(failingPid));
        machine.start();

        JsonObject failed = machine.job(failing);
        assertThat(failed.getInteger("exit_code")).isEqualTo(3);
        assertThat(failed.getJsonArray("attempts")).hasSize(1);
        assertThat(machine.berth("logs", failing).succeeds().stdout()).isEqualTo("before\nafter\n");
        JsonObject attempt = machine.job(lasting).getJsonArray("attempts").getJsonObject(0);
        assertThat(attempt.getLong("pid")).hasToString(lastingPid);
        assertThat(machine.list("gpus")
                        .get(1)
                        .getJsonArray("holders")
                        .getJsonObject(0)
                        .getString("job"))
                .isEqualTo(lasting);
        assertThat(machine.job(waiting).getString("reason")).contains("1 of 2 free");

        machine.open("finish");
        machine.berth("wait", lasting, waiting).succeeds();
    }

    @Test
    void runAndFollowCarryOnAcrossRestartsWithoutLosingOrRepeatingAByte() {
        machine.configure().start();
        Run run = machine.berth(
                "run",
                "i=0; while [ ! -e enough ] && [ -d home ]; do i=$((i+1)); echo $i; sleep 0.002; done; echo $i >last; exit 5");
        eventually(() -> !run.stdout().isEmpty());
        Run follower = machine.berth("logs", "-f", "1");
        eventually(() -> !follower.stdout().isEmpty());

        machine.killDaemon();
        machine.start();
        int seen = run.stdout().length();
        eventually(() -> run.stdout().length() > seen);
        machine.berth("stop", "--now").succeeds();
        machine.start();
        machine.open("enough");

        run.exits(5);
        int last =
                Integer.parseInt(machine.shell("cat last").succeeds().stdout().strip());
        String expected =
                IntStream.rangeClosed(1, last).mapToObj(line -> line + "\n").collect(joining());
        assertThat(run.stdout()).isEqualTo(expected);
        assertThat(follower.succeeds().stdout()).isEqualTo(expected);
    }

    @Test
    void jobOfAKilledSupervisorKeepsItsGpuAndEndsAsUnknown() throws Exception {
        machine.configure("gpus: 1", "cpus: 4").start();
        String id = machine.submit("--gpus", "1", "--retries", "0", "echo $PPID >supervisor; " + gate("finish"));
        String heir = machine.submit("--gpus", "1", "test -e finish");

        ProcessHandle.of(Long.parseLong(machine.awaitFile("supervisor")))
                .orElseThrow()
                .destroyForcibly();
        machine.berth("run", "true").succeeds();
        assertThat(machine.job(id).getString("state")).isEqualTo("RUNNING");
        machine.open("finish");

        machine.berth("wait", heir).succeeds();
        JsonObject job = machine.job(id);
        assertThat(job.getString("reason")).startsWith("exit status unknown");
        assertThat(job.getInteger("exit_code")).isNull();
    }
}
