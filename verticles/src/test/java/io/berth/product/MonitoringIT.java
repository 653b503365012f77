package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.v1.Activity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Readiness, metrics and activity while nodes stop and die. */
@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason = "it waits for samples and elections: run scripts/test --all")
class MonitoringIT {
    private static final String SUBMITTED = "berth_jobs_submitted_total{user=\"ada\"}";

    private Lab lab;

    @BeforeEach
    void makeLab(@TempDir Path directory) {
        lab = new Lab(directory, Lab.LOOPBACK, "cpus: 2", "gpus: 1");
    }

    @AfterEach
    void closeLab() {
        lab.close();
    }

    @Test
    void onlyMasterIsReadyWhileItDrainsAndKeepsItsActivity() throws IOException {
        Machine machine = lab.found("both", 1);
        machine.berth("run", "true").succeeds();
        machine.submit("--gpus", "1", gate("drained"));
        eventually(() -> observer(1).activity().stream().anyMatch(sample -> sample.getReservedGpus() == 1));
        List<Activity.Sample> before = observer(1).activity();
        assertThat(before.stream().mapToInt(Activity.Sample::getCompletedTasks).sum())
                .isEqualTo(1);

        Run stop = machine.berth("stop");
        eventually(() -> observer(1).ready().getBoolean("draining", false));
        assertThat(observer(1).ready().getMap()).containsEntry("code", 200).containsEntry("status", "ready");
        machine.open("drained");
        stop.succeeds();
        machine.start();

        assertThat(observer(1).activity()).containsAll(before);
    }

    @Test
    void leaderAloneShowsTheClusterAndItsSuccessorHasItsActivity() throws IOException {
        lab.found("both", 1, 2, 3);
        String invite = lab.invite(1, "both");
        lab.join(2, invite);
        lab.join(3, invite);
        lab.start(1, 2, 3);
        int first = lab.awaitReady(1, 1, 2, 3);
        int some = first % 3 + 1;
        lab.machine(some).submit("-u", "ada", "--hold", "true");
        // Once there is a second sample, the first has been passed on.
        eventually(() -> waitingIn(some).size() >= 2);
        Activity.Sample sample = waitingIn(some).get(0);
        assertThat(observer(first).metrics())
                .containsEntry(SUBMITTED, 1.0)
                .containsEntry("berth_cluster_nodes", 3.0)
                .containsEntry("berth_queue_depth", 1.0);
        assertFollows(some, 1);

        signal("STOP", first);
        try {
            eventually(() -> lab.awaitReady(some, some, 6 - first - some) != first);
        } finally {
            signal("CONT", first);
        }
        assertThat(observer(first).metrics())
                .as("on waking")
                .containsEntry(SUBMITTED, 1.0)
                .doesNotContainKey("berth_queue_depth");

        lab.machine(first).killDaemon();
        int second = lab.awaitReady(some, some, 6 - first - some);
        int third = 6 - first - second;
        String gone = "berth_node_state{node=\"n" + first + "\",state=\"UNREACHABLE\"}";
        eventually(() -> observer(second).metrics().containsKey(gone));
        assertThat(waitingIn(third)).contains(sample);
        assertThat(observer(second).metrics())
                .containsEntry("berth_leader", 1.0)
                .containsEntry("berth_queue_depth", 1.0)
                .containsKey("berth_gpu_reserved_ratio{gpu=\"0\",node=\"n" + third + "\"}")
                .doesNotContainKeys("berth_gpu_reserved_ratio{gpu=\"0\",node=\"n" + first + "\"}", SUBMITTED);

        Machine leaving = lab.machine(third);
        String job = leaving.submit("--require", "ad.name == 'n" + third + "'", gate("drained"));
        eventually(() -> leaving.job(job).getString("state").equals("RUNNING"));
        Run stop = leaving.berth("stop");
        eventually(() -> observer(third).ready().getString("reason", "").equals("this node is stopping."));
        assertThat(observer(second).ready().getMap()).containsEntry("code", 200);
        leaving.open("drained");
        stop.succeeds();

        eventually(() -> observer(second).ready().getString("reason", "").contains("can reach 1 of the 3 masters"));
        assertThat(observer(second).ready().getMap()).containsEntry("code", 503).containsEntry("status", "not_ready");
        assertFollows(second, 0);
    }

    private void signal(String name, int number) {
        Machine machine = lab.machine(number);
        machine.shell("kill -" + name + " " + machine.endpoint().pid()).succeeds();
    }

    private void assertFollows(int number, double ready) throws IOException {
        Map<String, Double> metrics = observer(number).metrics();
        assertThat(metrics)
                .containsEntry("berth_leader", 0.0)
                .containsEntry("berth_ready", ready)
                .doesNotContainKeys("berth_queue_depth", "berth_cluster_nodes", SUBMITTED);
        assertThat(metrics.keySet()).noneMatch(name -> name.startsWith("berth_gpu") || name.startsWith("berth_node"));
    }

    private List<Activity.Sample> waitingIn(int number) throws IOException {
        return observer(number).activity().stream()
                .filter(sample -> sample.getWaitingJobs() == 1)
                .toList();
    }

    private Observer observer(int number) {
        return new Observer(lab.machine(number), Lab.LOOPBACK.address(number));
    }
}
