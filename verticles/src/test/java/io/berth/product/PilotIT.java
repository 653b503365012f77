package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static io.berth.product.Machine.isAlive;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.berth.api.Exits;
import io.berth.api.bus.PilotTicket;
import io.berth.api.bus.Registration;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.cluster.NodeKeys;
import io.berth.runner.SupervisorCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real pilots, each with its own supervisor, on a real bridge. */
@Lengthy
class PilotIT extends SharedBridge {
    private Machine machine;
    private Path scratch;

    @BeforeEach
    void makeMachine(@TempDir Path directory) throws IOException {
        machine = new Machine(directory).configure();
        scratch = Files.createDirectory(directory.resolve("scratch"));
        head.onReport = report -> {};
    }

    @AfterEach
    void endPilots() {
        machine.close();
        eventually(() -> SupervisorCommand.runningUnder(scratch).isEmpty());
    }

    @Test
    void offersWhatItWasGrantedAndRunsJobsWhoseLogsOutliveIt() throws IOException {
        PilotTicket.Builder ticket = head.ticket("plain")
                .setCpuMillis(8000)
                .setMemoryMb(1024)
                .setMaxTasks(3)
                .setWalltimeMs(3_600_000)
                .putLabels("rack", "a: #1")
                .addGpus(GpuDevice.newBuilder()
                        .setVendor("nvidia")
                        .setModel("A100")
                        .setMemoryMb(40_960));
        Run pilot = start(
                ticket,
                Map.of("SLURM_CPUS_ON_NODE", "4", "SLURM_JOB_ID", "77", "CUDA_VISIBLE_DEVICES", "2", "SITE", "kept"));

        WorkerReport report = head.awaitReport("plain");
        NodeRecord node = report.getNode();
        assertThat(List.of(node.getCpuMillis(), node.getMemoryMb(), node.getMaxTasks()))
                .containsExactly(4000, 1024, 3);
        assertThat(node.getGpusList())
                .extracting(GpuDevice::getIndex, GpuDevice::getModel)
                .containsExactly(tuple(2, "A100"));
        assertThat(node.getAd().getLabelsMap()).containsExactly(Map.entry("rack", "a: #1"));
        assertThat(report.getSample().getSecondsLeft()).isBetween(3400, 3570);
        assertThat(machine.directory.resolve("ticket")).doesNotExist();

        head.launch(report, 1, machine.directory, "env; " + gate("go") + "; seq 200000; echo bad >&2; exit 3");
        eventually(() -> head.stdout("plain", 1).contains("SITE=kept"));
        assertThat(head.stdout("plain", 1)).doesNotContain("SLURM_JOB_ID", ticket.getToken());
        assertThat(head.read("plain", 1, 0, 0).await().getRunning()).isTrue();
        machine.open("go");
        assertThat(head.awaitExit(1).getCode()).isEqualTo(3);
        assertThat(head.stdout("plain", 1)).as("whole before the result").endsWith("199999\n200000\n");

        head.breakCopiesOf("plain", 1000);
        head.launch(report, 1000, machine.directory, "echo unseen");
        assertThat(Exits.succeeded(head.awaitExit(1000))).isTrue();
        assertThat(head.endOf(1000).orElseThrow().getNote()).startsWith("lost some of its log, because");

        head.launch(report, 2, machine.directory, "echo $$ > pid; " + gate("never"));
        String job = machine.awaitFile("pid");
        head.dismiss("plain");
        assertThat(pilot.succeeds().stderr())
                .contains("its pool has dismissed it")
                .doesNotContain(ticket.getToken());
        assertThat(isAlive(job)).isFalse();
        assertNothingIsLeft();
        assertThat(head.read("plain", 1, 0, 0).await().getStderr().getData().toStringUtf8())
                .isEqualTo("bad\n");
    }

    @Test
    void launchThatCrossesTheIdleDrainStillRuns() throws IOException {
        AtomicBoolean launched = new AtomicBoolean();
        head.onReport = report -> {
            if (report.getDraining() && report.getComplete() && !launched.getAndSet(true)) {
                head.launch(report, 3, machine.directory, "echo late");
            }
        };

        start(head.ticket("idle").setIdleTimeoutMs(1000), Map.of()).succeeds();

        assertThat(head.exitOf(3).map(Exits::succeeded)).contains(true);
        assertThat(head.stdout("idle", 3)).isEqualTo("late\n");
        assertThat(head.farewells).containsEntry("idle", "it was idle for 1s");
        assertNothingIsLeft();
    }

    @Test
    void keepsResultsAndLogsUntilItsNodeIsBackAndRegistersWithANewLeader() throws IOException {
        Run pilot = start(head.ticket("loyal"), Map.of());
        head.launch(
                head.awaitReport("loyal"),
                4,
                machine.directory,
                "echo before; " + gate("go") + "; echo during; echo $$ > pid");
        eventually(() -> head.stdout("loyal", 4).equals("before\n"));

        head.stopBridge();
        machine.open("go");
        String job = machine.awaitFile("pid");
        eventually(() -> !isAlive(job) && pilot.stderr().contains("Cannot reach"));
        head.startBridge();

        assertThat(Exits.succeeded(head.awaitExit(4))).isTrue();
        assertThat(head.stdout("loyal", 4)).isEqualTo("before\nduring\n");
        Registration first = head.awaitReport("loyal").getRegistration();
        head.announceNewLeader();
        eventually(() -> !head.awaitReport("loyal").getRegistration().equals(first));
    }

    @Test
    void termToEveryProcessWithThePilotLastIsNotTheJobsFailure() throws IOException {
        Run pilot = start(head.ticket("ended"), Map.of());
        WorkerReport report = head.awaitReport("ended");
        head.launch(report, 5, machine.directory, "echo working; echo $$ > plain; exec sleep 600");
        head.launch(report, 6, machine.directory, "trap 'echo saved; exit 0' TERM; echo $$ > saving; " + gate("never"));
        String plain = machine.awaitFile("plain");
        String saving = machine.awaitFile("saving");

        ProcessHandle.of(Long.parseLong(plain)).orElseThrow().destroy();
        eventually(() -> !isAlive(plain));
        SupervisorCommand.runningUnder(scratch).forEach(ProcessHandle::destroy);
        pilot.process().destroy();

        pilot.succeeds();
        assertThat(List.of(head.awaitExit(5), head.awaitExit(6))).allSatisfy(PilotIT::isThePilotsEnd);
        assertThat(head.stdout("ended", 5)).isEqualTo("working\n");
        assertThat(head.stdout("ended", 6)).isEqualTo("saved\n");
        assertThat(head.farewells).containsEntry("ended", "it was ended from outside, by SIGTERM");
        assertThat(isAlive(saving)).isFalse();
        assertNothingIsLeft();
    }

    @Test
    void leavesBeforeItsWalltime() throws IOException {
        Run pilot = start(head.ticket("brief").setWalltimeMs(1000), Map.of());

        assertThat(pilot.succeeds().stderr()).contains("brief has left: its walltime was nearly over");
        assertNothingIsLeft();
    }

    @Test
    void jobsDoNotOutliveAPilotThatIsKilled() throws IOException {
        Run pilot = start(head.ticket("killed"), Map.of());
        head.launch(head.awaitReport("killed"), 7, machine.directory, "trap '' TERM; echo $$ > pid; " + gate("never"));
        String job = machine.awaitFile("pid");

        pilot.process().destroyForcibly();

        eventually(() -> !isAlive(job));
    }

    @Test
    void wrongTokenIsTurnedAwayAtOnce() throws IOException {
        start(head.ticket("stranger").setToken("wrong"), Map.of()).isRefused("no pilot has that token");

        assertThat(head.reportsOf("stranger")).isEmpty();
        assertNothingIsLeft();
    }

    @Test
    void tokenIsNotShownToAnotherClustersNode() throws IOException {
        PilotTicket.Builder ticket = head.ticket("wary").setPatienceMs(4000);
        ticket.getRouteBuilder()
                .setAuthorityPem(NodeKeys.loadOrCreate(machine.directory.resolve("keys"), "other")
                        .authorityPem());

        start(ticket, Map.of()).isRefused("for 4s it could not reach 127.0.0.1:");

        assertThat(head.knocks).doesNotContain(ticket.getToken());
    }

    @Test
    void fileThatIsNoTicketIsNamedAndKept() {
        Path notes = machine.write("notes", "my thesis");

        machine.berth("pilot", "--ticket", "notes").isRefused(notes + " is not a pilot's ticket");

        assertThat(notes).hasContent("my thesis");
    }

    private Run start(PilotTicket.Builder ticket, Map<String, String> variables) throws IOException {
        Files.write(machine.directory.resolve("ticket"), ticket.build().toByteArray());
        Map<String, String> all = new HashMap<>(variables);
        all.put("TMPDIR", scratch.toString());
        return machine.berth(all, "pilot", "--ticket", "ticket");
    }

    private void assertNothingIsLeft() {
        assertThat(SupervisorCommand.runningUnder(scratch)).isEmpty();
        assertThat(scratch).isEmptyDirectory();
    }

    private static void isThePilotsEnd(Exit exit) {
        assertThat(exit.getKind()).isEqualTo(Exit.Kind.UNKNOWN);
        assertThat(exit.getPilotEnded()).isTrue();
    }
}
