package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static io.berth.product.Machine.isAlive;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartStopIT extends OwnNode {
    @Test
    void twoPeopleWithNoConfigurationEachGetANodeAndTheSecondIsWarned(@TempDir Path other) {
        machine.berth("jobs").isRefused("berth start");
        Run first = machine.berth("run", "echo", "hello").succeeds();
        assertThat(first.stdout()).isEqualTo("hello\n");
        assertThat(first.stderr()).contains("started a node");

        try (Machine neighbour = new Machine(other)) {
            Run second = neighbour.berth("run", "echo $BERTH_JOB_ID").succeeds();

            assertThat(second.stdout()).isEqualTo("1\n");
            assertThat(second.stderr()).contains("do not share a GPU ledger");
            assertThat(neighbour.endpoint().grpcPort())
                    .isNotEqualTo(machine.endpoint().grpcPort());
        }
    }

    @Test
    void stalePidFileBlocksNothingButALiveDaemonDoes() {
        machine.configure().write("home/berth.pid", ProcessHandle.current().pid() + "\n");
        machine.berth("stop").exits(1);
        machine.start();

        machine.berth("start")
                .isRefused("already running", "pid " + machine.endpoint().pid());

        machine.berth("run", "true").succeeds();
    }

    @Test
    void configuredPortThatIsTakenIsNamed() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = Integer.toString(taken.getLocalPort());

            machine.configure()
                    .berth(Map.of("BERTH_PORTS_GRPC", port), "start", "--detach")
                    .isRefused("port " + port, "ports.grpc");
        }
    }

    @Test
    @Lengthy
    void operatorsJavaOptionsReachTheNodeAlone() {
        // A command's JVM would not start with the last of these.
        Map<String, String> options = Map.of("BERTH_JAVA_OPTIONS", " -Xmx300m\n-XX:+Nonsense");
        machine.configure().berth(options, "--version").succeeds();

        machine.berth(options, "start", "--detach").isRefused("Unrecognized VM option 'Nonsense'");
    }

    @Test
    void badSettingIsRefusedWithFileAndLine() {
        machine.configure("kill_grace: soon").berth("run", "true").isRefused("config.yaml", "3", "kill_grace", "soon");
    }

    @Test
    void stopDrainsRefusingNewJobsAndKeepingTheQueue() {
        machine.configure("cpus: 1", "max_queue_size: 1").start();
        String running = machine.submit(gate("finish"));
        String waiting = machine.submit("touch second");
        machine.berth("submit", "true").isRefused("QUEUE_FULL", "max_queue_size");

        Run stop = machine.berth("stop");
        eventually(() -> machine.list("nodes").get(0).getString("state").equals("DRAINING"));
        machine.berth("submit", "true").isRefused("DRAINING");
        machine.open("finish");
        stop.succeeds();

        assertThat(machine.directory.resolve("second")).doesNotExist();
        machine.start();
        machine.berth("wait", running, waiting).succeeds();
    }

    @Test
    void jobThatOutlastsTheDrainIsAdoptedUnlessKilled() throws Exception {
        Run foreground = machine.configure("drain_timeout: 1s").berth("start");
        eventually(() -> foreground.stderr().contains("is ready"));
        String id = machine.submit("echo $$ >pid; " + gate("never"));
        String pid = machine.awaitFile("pid");

        foreground.process().destroy();
        assertThat(foreground.succeeds().stderr()).contains("Leaving 1 running task");
        machine.start();
        assertThat(isAlive(pid)).isTrue();

        machine.berth("stop", "--kill").succeeds();
        assertThat(isAlive(pid)).isFalse();
        machine.start();
        assertThat(machine.job(id).getString("reason")).contains("stop --kill");
    }

    @Test
    void missingPrerequisiteIsNamedWithHowToGetIt() throws Exception {
        Path tools = Files.createDirectory(machine.directory.resolve("bin"));
        machine.shell("for tool in bash dirname env; do ln -s \"$(command -v $tool)\" bin; done")
                .succeeds();
        String javaHome = System.getProperty("java.home");

        machine.berth(Map.of("PATH", tools.toString(), "JAVA_HOME", ""), "jobs")
                .isRefused("no java", "apt-get install openjdk");
        machine.shell("cp -r \"${BERTH%/*}\" scripts; PATH=$PWD/bin JAVA_HOME=" + javaHome + " scripts/berth jobs")
                .isRefused("no mvn", "apt-get install maven");
    }

    @Test
    @Lengthy
    void commandsRunFromTheSmallJarAndItsArchive() throws Exception {
        Path classes = machine.directory.resolve("classes");

        machine.berth(Map.of("JAVA_TOOL_OPTIONS", "-Xlog:class+load:file=" + classes), "submit", "--help")
                .succeeds();

        assertThat(Files.readString(classes))
                .contains("io.berth.cli.CommandMain source: shared objects file")
                .contains("io.berth.cli.commands.SubmitCommand source: shared objects file");
    }
}
