package io.berth.product;

import static io.berth.product.Machine.NAME;
import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static io.berth.product.Machine.objects;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@Lengthy
class ManyJobsIT extends SharedNode {
    @Test
    void arrayRunsEachIndexAndItsLogsComeInOrder() {
        assertThat(machine.berth("run", "--array", "1-7:3%2", "echo {index} $BERTH_TASK_INDEX")
                        .succeeds()
                        .stdout())
                .isEqualTo("1 1\n4 4\n7 7\n");
    }

    @Test
    void millionTasksAreAcceptedInspectedAndCancelledAtOnce() {
        String id = machine.submit("--array", "0-999999%2", "echo {index}; " + gate("million"));

        assertThat(machine.job(id).getJsonObject("tasks").getMap())
                .containsAllEntriesOf(Map.of("total", 1_000_000, "running", 2, "queued", 999_998));
        assertThat(machine.why(id + ".500").getJsonArray("details"))
                .contains("it comes after 498 other tasks of its array");
        assertThat(machine.berth("cancel", id + ".500").succeeds().stdout()).startsWith(id + ".500 CANCELLED");
        machine.berth("status", id + ".1000000").isRefused("NOT_FOUND", "its indices are 0-999999%2");
        eventually(() -> machine.berth("logs", id).succeeds().stdout().equals("0\n1\n"));
        machine.berth("cancel", id).succeeds();
        assertThat(machine.awaitEnd(id).getJsonObject("tasks").getInteger("cancelled"))
                .isEqualTo(1_000_000);
        assertThat(machine.berth("logs", id, "-f").succeeds().stdout()).isEqualTo("0\n1\n");
    }

    @Test
    void retryRunsOnlyTheFailedTasksOfAListWithTheirEnvironment() throws Exception {
        machine.write(
                "list", "\uFEFF# a sweep\r\necho first >>listed\r\n\r\ntest -e mended && echo $WORD >>listed\r\n");
        String id = machine.berth(Map.of("WORD", "second"), "submit", "--retries", "0", "--from", "list")
                .succeeds()
                .stdout()
                .strip();
        assertThat(machine.awaitEnd(id).getString("reason"))
                .isEqualTo("task " + id + ".1 exited with code 1 on " + NAME);
        assertThat(machine.job(id + ".1").getString("command")).isEqualTo("test -e mended && echo $WORD >>listed");
        machine.berth("jobs", "retry", id + ".0").isRefused("WRONG_STATE", "nothing to retry");

        machine.open("mended");
        machine.berth("jobs", "retry", id).succeeds();

        machine.berth("wait", id).succeeds();
        assertThat(Files.readAllLines(machine.directory.resolve("listed"))).containsExactly("first", "second");
    }

    @Test
    void failuresAreRetriedEachWithItsOwnLogAndEndAsADeadLetter() {
        Run run = machine.berth("run", "--name", "flaky", "--retries", "2", "echo try $BERTH_ATTEMPT; exit 3")
                .exits(3);

        assertThat(run.stdout()).isEqualTo("try 1\ntry 2\ntry 3\n");
        assertThat(run.stderr().lines())
                .hasSize(2)
                .allMatch(line -> line.endsWith("exited with code 3 on " + NAME + "; trying again"));
        JsonObject job = machine.list("jobs", "failed").stream()
                .filter(failed -> failed.getString("name").equals("flaky"))
                .findFirst()
                .orElseThrow();
        assertThat(job.getString("reason")).endsWith("after 2 retries");
        List<JsonObject> attempts = objects(job.getJsonArray("attempts"));
        assertThat(Duration.between(
                        attempts.get(1).getInstant("end_time"), attempts.get(2).getInstant("start_time")))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(2));
        assertThat(machine.berth("logs", job.getString("id"), "--attempt", "2")
                        .succeeds()
                        .stdout())
                .isEqualTo("try 2\n");
        assertThat(machine.list("nodes").get(0).getString("state")).isEqualTo("READY");
    }

    @Test
    void childrenFollowTheirParentsFate() {
        String parent = machine.submit("--hold", "--retries", "0", "false");
        String child = machine.submit("--after", parent, "true");
        String cleanUp = machine.submit("--after-any", parent, "--delay", "1s", "true");
        assertThat(machine.why(parent).getString("verdict")).isEqualTo("HELD");
        assertThat(machine.job(child).getString("reason")).isEqualTo("waiting for job " + parent + " to end");
        assertThat(machine.berth("jobs", "priority", child, "3", "--json")
                        .succeeds()
                        .stdout())
                .containsPattern("\"priority\": ?3");

        machine.berth("jobs", "release", parent).succeeds();

        machine.berth("wait", cleanUp).succeeds();
        assertThat(machine.job(child).getString("reason")).isEqualTo("job " + parent + ", which it depends on, failed");
        machine.berth("jobs", "retry", child).isRefused("would fail again");
        machine.berth("submit", "--after", "999999", "true").isRefused("NOT_FOUND", "no job 999999");
    }

    @Test
    void shorterWalltimeWarnsThenEndsTheJobWithNoRetry() throws Exception {
        String id = machine.submit(
                "-w",
                "1h",
                "--signal",
                "USR1@30m",
                "--output",
                "logs/{id}.txt",
                "trap 'echo warned' USR1; echo ready >trapped; " + gate("never"));
        machine.awaitFile("trapped");

        machine.berth("jobs", "update", id, "--walltime", "30m1s").succeeds();
        assertThat(machine.awaitFile("logs/" + id + ".txt")).contains("warned");
        machine.berth("jobs", "update", id, "--walltime", "1s").succeeds();

        JsonObject job = machine.awaitEnd(id);
        assertThat(job.getBoolean("timed_out")).isTrue();
        assertThat(job.getJsonArray("attempts")).hasSize(1);
    }
}
