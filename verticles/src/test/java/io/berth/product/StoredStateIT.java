package io.berth.product;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every release must open what the earlier ones stored. If this fails, mend the product: a sample is never edited. */
class StoredStateIT extends OwnNode {
    static List<Path> samples() {
        return List.of(Machine.CHECKOUT.resolve("verticles/src/test/resources/stored-state/format-1"));
    }

    @ParameterizedTest
    @MethodSource("samples")
    void homeOpens(Path sample) throws IOException {
        Files.createDirectory(machine.home);
        String archive = sample.resolve("home.tar.gz").toString();
        machine.spawn(Map.of(), List.of("tar", "-xzf", archive, "--no-same-owner", "-C", "home"))
                .succeeds();

        assertHoldsTheSample(sample);
    }

    @ParameterizedTest
    @MethodSource("samples")
    void backupIsRestored(Path sample) throws IOException {
        machine.berth("restore", sample.resolve("backup.zip").toString()).succeeds();

        assertHoldsTheSample(sample);
    }

    private void assertHoldsTheSample(Path sample) throws IOException {
        machine.berth(Map.of("BERTH_LABELS_OPENED", "yes"), "start", "--detach").succeeds();
        machine.berth("wait", "6", "7", "8").succeeds();

        Map<String, String> asAda = Map.of(
                "BERTH_TOKEN", Files.readString(sample.resolve("test-token")).strip());
        Run tokens = machine.berth(asAda, "token", "list");
        Run oldLog = machine.berth("logs", "1");
        Run newLog = machine.berth("logs", "6");
        Run listLog = machine.berth("logs", "7");
        Map<String, JsonObject> jobs =
                machine.list("jobs", "--all").stream().collect(toMap(job -> job.getString("id"), job -> job));

        assertThat(List.of("1", "2", "3", "4", "5", "6", "7", "8"))
                .map(id -> jobs.get(id).getString("name") + " " + jobs.get(id).getString("state"))
                .containsExactly(
                        "completed COMPLETED",
                        "failed FAILED",
                        "array COMPLETED",
                        "held QUEUED",
                        "dependent QUEUED",
                        "waiting COMPLETED",
                        "list COMPLETED",
                        "script COMPLETED");
        assertThat(jobs.get("2").getString("reason")).isEqualTo("exited with code 3 on sample");
        assertThat(jobs.get("3").getJsonObject("tasks").getInteger("completed")).isEqualTo(3);
        assertThat(jobs.get("4").getString("reason")).startsWith("held");
        assertThat(jobs.get("4").getInteger("priority")).isEqualTo(7);
        assertThat(jobs.get("5").getString("reason")).contains("job 4");
        assertThat(oldLog.succeeds().stdout()).startsWith("1\n2\n").endsWith("\n1000\n");
        assertThat(oldLog.stderr()).isEqualTo("warning\n");
        assertThat(newLog.succeeds().stdout()).isEqualTo("hello from the past\n");
        assertThat(listLog.succeeds().stdout()).containsSubsequence("first line", "second line");
        assertThat(tokens.succeeds().stdout()).contains("ada");
        assertThat(machine.list("schedules")).singleElement().satisfies(schedule -> {
            assertThat(schedule.getString("name")).isEqualTo("yearly");
            assertThat(schedule.getString("cron")).isEqualTo("0 0 1 1 *");
        });
        assertThat(machine.list("usage"))
                .filteredOn(usage -> usage.getString("user").equals("grace"))
                .singleElement()
                .satisfies(usage -> assertThat(usage.getDouble("cpu_hours")).isPositive());
    }
}
