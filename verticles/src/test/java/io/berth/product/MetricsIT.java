package io.berth.product;

import static io.berth.product.Machine.CHECKOUT;
import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.vertx.core.json.Json;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One node runs a known set of jobs, under Tasch's prefix. A script stands in for nvidia-smi. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MetricsIT {
    private static final Path ALERTS = CHECKOUT.resolve("conf/alerts.yaml");
    private static final Path ALERT_TESTS = CHECKOUT.resolve("verticles/src/test/resources/alerts-test.yaml");

    private Machine machine;
    private String scrape;
    private Map<String, Double> metrics;

    @BeforeAll
    void runKnownJobs(@TempDir Path directory) throws IOException {
        machine = new Machine(directory)
                .configure(
                        "metrics_prefix: tasch",
                        "cpus: 8",
                        "retry_backoff: 1s",
                        "pools: [{name: hpc, kind: ssh, hosts: [127.0.0.1], max_workers: 0}]");
        Path tool = machine.write("bin/nvidia-smi", """
                #!/bin/sh
                echo '<nvidia_smi_log><gpu id="0:1:0.0"><product_name>Test "Card"</product_name><uuid>GPU-0</uuid>
                <fb_memory_usage><total>8192 MiB</total><used>512 MiB</used></fb_memory_usage>
                <temperature><gpu_temp>64 C</gpu_temp></temperature>
                <utilization><gpu_util>17 %</gpu_util></utilization></gpu></nvidia_smi_log>'
                """);
        assertThat(tool.toFile().setExecutable(true)).isTrue();
        machine.berth(Map.of("PATH", tool.getParent() + ":" + System.getenv("PATH")), "start", "--detach")
                .succeeds();
        Stream.of(
                        machine.berth("submit", "-u", "ada", "--array", "1-3", "true"),
                        machine.berth("submit", "-u", "ada", "--retries", "1", "[ $BERTH_ATTEMPT = 2 ]"),
                        machine.berth("submit", "-u", "ada", "--nodes", "1", "true"),
                        machine.berth("submit", "-u", "bob", "--retries", "1", "false"),
                        machine.berth("submit", "-u", "bob", "--walltime", "1", gate("never")),
                        machine.berth("submit", "-u", "bob", "--gpus", "0.25", gate("never")),
                        machine.berth("submit", "-u", "bob", "--nodes", "2", "true"))
                .forEach(Run::succeeds);
        eventually(() -> machine.list("jobs", "-s", "completed", "-s", "failed").size() == 5);
        scrape = new Observer(machine).scrape();
        metrics = new Observer(machine).metrics();
    }

    @AfterAll
    void stopNode() {
        machine.close();
    }

    @Test
    void valuesAreThoseOfTheJobs() {
        assertThat(metrics)
                .containsEntry("tasch_jobs_submitted_total{user=\"ada\"}", 5.0)
                .containsEntry("tasch_jobs_submitted_total{user=\"bob\"}", 5.0)
                .containsEntry("tasch_jobs_completed_total{status=\"COMPLETED\",user=\"ada\"}", 5.0)
                .containsEntry("tasch_jobs_completed_total{status=\"FAILED\",user=\"ada\"}", 0.0)
                .containsEntry("tasch_jobs_completed_total{status=\"FAILED\",user=\"bob\"}", 2.0)
                .containsEntry("tasch_job_duration_seconds_count{status=\"FAILED\",user=\"bob\"}", 2.0)
                .containsEntry("tasch_dispatch_duration_seconds_count", 10.0)
                .containsEntry("tasch_queue_wait_seconds_count", 10.0)
                .containsEntry("tasch_retries_total", 2.0)
                .containsEntry("tasch_dead_letters_total", 2.0)
                .containsEntry("tasch_walltime_kills_total", 1.0)
                .containsEntry("tasch_worker_lost_total", 0.0)
                .containsEntry("tasch_queue_depth", 1.0)
                .containsEntry("tasch_groups_pending", 1.0)
                .containsEntry("tasch_running_jobs", 1.0)
                .containsEntry("tasch_cluster_nodes", 1.0)
                .containsEntry("tasch_leader", 1.0)
                .containsEntry("tasch_leader_terms_total", 1.0)
                .containsEntry("tasch_ready", 1.0)
                .containsEntry("tasch_pool_state{pool=\"hpc\",state=\"ACTIVE\"}", 1.0)
                .containsEntry("tasch_pool_pilots{pool=\"hpc\",stage=\"JOINED\"}", 0.0)
                .containsEntry("tasch_gpu_temperature_celsius{gpu=\"0\",node=\"test-node\"}", 64.0)
                .containsEntry("tasch_gpu_withheld{gpu=\"0\",node=\"test-node\"}", 0.0)
                .containsEntry("tasch_node_state{node=\"test-node\",state=\"READY\"}", 1.0)
                .containsEntry("tasch_gpu_reserved_ratio{gpu=\"0\",node=\"test-node\"}", 0.25)
                .containsEntry("tasch_gpu_utilization_ratio{gpu=\"0\",node=\"test-node\"}", 0.17)
                .containsEntry("tasch_gpu_used_memory_bytes{gpu=\"0\",node=\"test-node\"}", 512.0 * 1024 * 1024);
        assertThat(metrics.get("tasch_job_duration_seconds_sum{status=\"FAILED\",user=\"bob\"}"))
                .isGreaterThanOrEqualTo(1);
        assertThat(metrics.get("tasch_commit_duration_seconds_sum")).isPositive();
        assertThat(scrape).doesNotContain("berth_");
    }

    @Test
    void taschsMetricsHaveItsTypesAndBuckets() {
        assertThat(namesOfType("counter"))
                .contains("jobs_submitted_total", "jobs_completed_total", "walltime_kills_total", "worker_lost_total");
        assertThat(namesOfType("gauge")).contains("queue_depth", "running_jobs", "groups_pending", "cluster_nodes");
        assertThat(namesOfType("histogram")).contains("job_duration_seconds", "dispatch_duration_seconds");
        assertThat(find("job_duration_seconds_bucket\\{status=\"FAILED\",user=\"bob\",le=\"([\\d.]+)", scrape))
                .map(Double::valueOf)
                .containsExactly(1.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0, 3600.0);
        assertThat(find("dispatch_duration_seconds_bucket\\{le=\"([\\d.]+)", scrape))
                .map(Double::valueOf)
                .containsExactly(.005, .01, .025, .05, .1, .25, .5, 1.0, 2.5, 5.0, 10.0);
    }

    @Test
    void noLabelHoldsAPathAMethodOrAnAddress() {
        assertThat(find("[{,](\\w+)=\"", scrape))
                .isSubsetOf(
                        "user",
                        "status",
                        "le",
                        "node",
                        "state",
                        "gpu",
                        "condition",
                        "model",
                        "code",
                        "pool_name",
                        "pool",
                        "stage",
                        "area",
                        "id",
                        "gc",
                        "action",
                        "cause");
    }

    @Test
    void logHasNothingAboutJobsThatRunOrAboutScrapes() throws IOException {
        assertThat(Files.readAllLines(machine.home.resolve("berth.log.0")))
                .filteredOn(line -> !line.contains(" submitted ") && !line.contains("another Berth node"))
                .filteredOn(line -> !line.contains("pilots on other machines"))
                .hasSize(2);
    }

    @Test
    void promtoolAcceptsTheScrape() {
        promtool("check metrics <" + machine.write("scrape", scrape));
    }

    @Test
    void everyAlertFiresWhenItShouldAndOnlyThen() throws IOException {
        assertThat(find("alertname=\"(\\w+)", Files.readString(ALERT_TESTS)))
                .isNotEmpty()
                .hasSameElementsAs(find("alert: (\\w+)", Files.readString(ALERTS)));
        promtool("check rules --lint-fatal " + ALERTS);
        promtool("test rules " + ALERT_TESTS);
    }

    @Test
    void boardsQueriesAreValid() throws IOException {
        String rules = boardQueries().stream()
                .map(query -> "{record: query, expr: " + Json.encode(query) + "}")
                .collect(joining(",\n", "{groups: [{name: board, rules: [", "]}]}"));

        promtool("check rules --lint none " + machine.write("board.yaml", rules));
    }

    @Test
    void boardAndAlertsNameOnlyMetricsThatExist() throws IOException {
        List<String> alerts = find("expr: (.+)", Files.readString(ALERTS).replace("berth_", "tasch_"));
        Set<String> named = Stream.concat(boardQueries().stream(), alerts.stream())
                .map(query ->
                        query.replaceAll("\\{[^}]*}|\\[[^]]*]|\\b(by|on) \\([^)]*\\)|\\b(and|or)\\b(?!\\s*\\()", ""))
                .flatMap(query -> find("\\b([a-z]\\w*+)(?!\\s*\\()", query).stream())
                .filter(name -> !name.equals("up"))
                .collect(toSet());

        assertThat(named).contains("tasch_queue_depth").isSubsetOf(Set.copyOf(find("(?m)^(\\w+)", scrape)));
    }

    private static List<String> boardQueries() throws IOException {
        JsonObject board = new JsonObject(Files.readString(CHECKOUT.resolve("conf/grafana.json")));
        List<String> queries = Machine.objects(board.getJsonArray("panels")).stream()
                .filter(panel -> !panel.getString("type").equals("row"))
                .flatMap(panel -> Machine.objects(panel.getJsonArray("targets")).stream())
                .map(target -> target.getString("expr").replace("${prefix}", "tasch"))
                .map(query -> query.replace("$__rate_interval", "1m"))
                .toList();
        assertThat(queries).isNotEmpty();
        return queries;
    }

    private void promtool(String arguments) {
        assumeTrue(
                Boolean.getBoolean("berth.test.all")
                        || machine.shell("command -v promtool").exitCode() == 0,
                "promtool is not installed");
        machine.shell("promtool " + arguments + " >&2").succeeds();
    }

    private List<String> namesOfType(String type) {
        return find("# TYPE tasch_(\\w+) " + type, scrape);
    }

    private static List<String> find(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
