package io.berth.runner;

import static io.berth.runner.Hogs.touching;
import static io.berth.runner.StandInDaemon.await;
import static io.berth.runner.StandInDaemon.isRunning;
import static io.berth.runner.TestNode.gate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Consumption;
import io.berth.api.v1.Enforcement;
import io.berth.runner.cgroups.RealCgroups;
import io.berth.runner.server.Journals;
import io.berth.runner.wire.Limits;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsRoot
class CgroupLimitsTest extends LimitsContract {
    /** It has no parent, session or mark that would give it away. */
    private static final String UNTRACEABLE = "(env -i setsid sh -c 'trap \"\" TERM; echo $$; exec sleep 600' &)";

    @Override
    TestNode connect(Path home) {
        RealCgroups.assumeWritable(home);
        TestNode connected = new TestNode(home);
        connected.connect();
        return connected;
    }

    @Test
    void theNodeSaysThatCgroupsDoAllThree() {
        Enforcement enforcement = node.enforcement();

        assertThat(List.of(enforcement.getCpu(), enforcement.getMemory(), enforcement.getKill()))
                .allMatch(how -> how.matches("cgroup[12]"));
    }

    @Test
    void aJobIsInItsCgroupsFromItsFirstInstructionAndTheyLieBeneathTheNodes() throws IOException {
        List<AttemptId> ids = Stream.generate(() -> node.launch(node.command("cat", "/proc/self/cgroup")))
                .limit(40)
                .toList();
        List<String> own = Files.readAllLines(Path.of("/proc/self/cgroup")).stream()
                .map(line -> line.replaceFirst("/(berth-node)?$", ""))
                .toList();

        for (AttemptId id : ids) {
            node.awaitEnd(id);
            String name = "/berth-\\w+-plain-[\\w-]+$";
            assertThat(node.stdout(id).lines())
                    .filteredOn(line -> line.matches("0::.*|\\d+:(memory|cpu|cpu,cpuacct):.*"))
                    .isNotEmpty()
                    .allMatch(line -> line.matches(".*" + name));
            assertThat(node.stdout(id).lines().map(line -> line.replaceFirst(name + "|/$", "")))
                    .containsExactlyElementsOf(own);
        }
    }

    @Test
    void aSlightJobLeavesItsCgroupsToTheNextButNotItsCpuTimeOrWeight() throws IOException {
        Consumption first = node.run(node.shell("i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done"))
                .getExit()
                .getUsed();
        Set<String> seen = new HashSet<>();
        for (int round = 0; round < 20; round++) {
            AttemptStatus heir = node.run(node.command("cat", "/proc/self/cgroup"));
            seen.add(node.stdout(heir.getId()));
            assertThat(heir.getExit().getUsed().getCpuSeconds()).isLessThan(first.getCpuSeconds());
        }
        AttemptId heavier = node.launch(
                node.command("sleep", "600").setLimits(Limits.newBuilder().setCpuMillis(4000)));
        node.awaitStart(heavier);
        List<Path> cgroups = cgroupsOf(heavier);

        assertThat(seen).hasSizeLessThan(20);
        assertThat(cgroups).flatMap(RealCgroups::weights).containsExactly(4.0);
        node.cancel(heavier);
        await().until(() -> cgroups.stream().noneMatch(Files::exists));
    }

    @Test
    void aCgroupThatHeldMuchIsNotPassedOnAndAJobWithALimitInheritsNone() throws IOException {
        node.run(node.shell(touching(100)));
        assertThat(node.run(node.command("true")).getExit().getUsed().getPeakMemoryMb())
                .isLessThan(32);

        AttemptId capped = node.run(limited(32, "cat /proc/self/cgroup")).getId();
        assertThat(node.stdout(capped))
                .contains("-" + capped.getJob() + ".0.1-")
                .doesNotContain("plain");
    }

    @Test
    void anUntraceableProcessIsGoneWhenItsAttemptEndsAndSoAreTheCgroups() throws IOException {
        AttemptId bystander = node.launch(node.command("sleep", "600"));
        AttemptId id = node.launch(node.shell(UNTRACEABLE + "; " + gate("end")).setKillGraceMs(50));
        long pid = node.awaitPids(id, 1).get(0);
        List<Path> cgroups = cgroupsOf(id);
        for (Path cgroup : cgroups) {
            // As a container runtime does, or another node that runs as a job.
            Files.writeString(
                    Files.createDirectories(cgroup.resolve("own/nested")).resolve("cgroup.procs"), Long.toString(pid));
        }

        node.open("end");

        assertThat(node.awaitEnd(id).getExit().getKind()).isEqualTo(Exit.Kind.EXITED);
        assertThat(isRunning(pid)).isFalse();
        assertThat(cgroups).noneMatch(Files::exists);
        assertThat(node.cancel(bystander).getSignal()).isEqualTo(15);
    }

    @Test
    void aSuccessorOfTheSupervisorFindsAnUntraceableProcessAndWhatTheKernelKilledMeanwhile() throws IOException {
        AttemptId hiding =
                node.launch(node.shell(UNTRACEABLE + "; " + gate("alone")).setKillGraceMs(50));
        AttemptId growing = node.launch(limited(32, gate("alone") + "; " + touching(100)));
        long hidden = node.awaitPids(hiding, 1).get(0);
        List<Integer> firsts = Stream.of(hiding, growing)
                .map(id -> node.awaitStart(id).getPid())
                .toList();
        List<Path> cgroups = Stream.concat(cgroupsOf(hiding).stream(), cgroupsOf(growing).stream())
                .toList();
        ProcessHandle supervisor = node.supervisorProcess();
        node.disconnect();
        supervisor.destroyForcibly();
        await().until(() -> !isRunning(supervisor.pid()));
        node.open("alone");
        await().until(() -> firsts.stream().noneMatch(StandInDaemon::isRunning));

        node.connect();

        assertThat(node.awaitEnd(growing).getExit().getStopCause()).isEqualTo(StopCause.STOP_MEMORY);
        node.awaitEnd(hiding);
        assertThat(isRunning(hidden)).isFalse();
        assertThat(cgroups).noneMatch(Files::exists);
    }

    @Test
    void anUntraceableProcessThatKeepsChangingItsPidIsGoneWhenItsAttemptEnds() throws IOException {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/perl")), "it needs Perl to fork fast enough");
        String hopping =
                "(env -i setsid perl -e '$| = 1; $SIG{TERM} = q(IGNORE); print qq($$\\n); while (time < $^T + 10) { exit if fork }' &)";
        AttemptId bystander = node.launch(node.command("sleep", "600"));
        for (int round = 0; round < 5; round++) {
            AttemptId id = node.launch(node.shell(hopping + "; exec sleep 600").setKillGraceMs(50));
            node.awaitPids(id, 1);
            List<Path> cgroups = cgroupsOf(id);

            node.cancel(id);

            // Only one that is empty can be removed.
            assertThat(cgroups).noneMatch(Files::exists);
        }
        node.cancel(bystander);
    }

    @Test
    void aShellThatGoesOnAfterItsProgramWasKilledDoesNotHideIt() {
        assertThat(node.run(limited(32, touching(100) + "; exit 0")).getExit().getStopCause())
                .isEqualTo(StopCause.STOP_MEMORY);
    }

    @Test
    void aPeakTooBriefForAnyLookIsReported() {
        assumeTrue(RealCgroups.keepPeaks(node.home), "version 2 keeps no peak before Linux 5.19");

        assertThat(node.run(node.shell(touching(30))).getExit().getUsed().getPeakMemoryMb())
                .isBetween(29, 40);
    }

    @Test
    void contendedCpuTimeIsDividedByTheCpusGranted() throws IOException {
        // On one CPU, until the larger job has had a second of it.
        String spin =
                "cpu=$(awk -F '[\\t,-]' '/Cpus_allowed_list/ {print $2}' /proc/self/status); taskset -c $cpu sh -c 'echo $$; ulimit -t 1; "
                        + gate("spin") + "; while [ ! -e spun ]; do :; done'; : >spun";
        AttemptId small =
                node.launch(node.shell(spin).setLimits(Limits.newBuilder().setCpuMillis(500)));
        AttemptId large =
                node.launch(node.shell(spin).setLimits(Limits.newBuilder().setCpuMillis(4000)));
        node.awaitPids(small, 1);
        node.awaitPids(large, 1);
        assertThat(cgroupsOf(small))
                .flatMap(RealCgroups::cpuCaps)
                .isNotEmpty()
                .allMatch(cap -> cap.matches("-1|max \\d+"));
        assertThat(cgroupsOf(large)).flatMap(RealCgroups::weights).containsExactly(4.0);
        node.open("spin");

        double largeSeconds = node.awaitEnd(large).getExit().getUsed().getCpuSeconds();

        assertThat(node.awaitEnd(small).getExit().getUsed().getCpuSeconds()).isLessThan(0.7 * largeSeconds);
    }

    @Test
    void aJobThatCannotStartLeavesNoCgroup() throws IOException {
        AttemptId running = node.launch(node.command("sleep", "600"));
        node.awaitStart(running);

        assertThat(node.run(node.command("/no/such/program")).getExit().getKind())
                .isEqualTo(Exit.Kind.START_FAILED);

        assertNoCgroupBut(running);
        node.cancel(running);
    }

    @Test
    void aSupervisorKilledAmidStartsLeavesNoProcessAtAGateAndNoCgroup() throws IOException {
        AttemptId running = node.launch(node.command("sleep", "600"));
        ProcessHandle supervisor = node.supervisorProcess();
        List<AttemptId> burst = Stream.generate(() -> node.launch(node.command("true")))
                .limit(300)
                .toList();
        node.awaitStart(burst.get(20));

        List<AttemptStatus> known = node.greetingAfter(supervisor::destroyForcibly);

        known.stream().map(AttemptStatus::getId).filter(burst::contains).forEach(node::awaitEnd);
        // Until its exec, a child has the supervisor's command line.
        await().until(() -> ProcessHandle.allProcesses()
                        .filter(process -> commandLine(process).contains(node.directory.toString()))
                        .count()
                == 1);
        node.sync();
        await().untilAsserted(() -> {
            assertThat(node.directory.resolve("gates")).isEmptyDirectory();
            assertNoCgroupBut(running);
        });
        node.cancel(running);
    }

    @Test
    void anotherNodeWithTheSameAttemptIsLeftAlone(@TempDir Path home) throws IOException {
        AttemptId id = node.launch(limited(64, "sleep 600").setMark("same"));
        int pid = node.awaitStart(id).getPid();

        try (TestNode other = new TestNode(home)) {
            other.connect();
            ProcessSpec.Builder twin = other.shell(touching(100)).setId(id).setMark("same");
            assertThat(other.run(twin).getExit())
                    .returns(Exit.Kind.EXITED, Exit::getKind)
                    .returns(0, Exit::getCode);
        }

        assertThat(isRunning(pid)).isTrue();
        assertThat(cgroupsOf(id)).allMatch(Files::exists);
        assertThat(node.cancel(id).getUsed().getPeakMemoryMb()).isLessThan(32);
    }

    /** All of it, which {@code ProcessHandle} does not give. */
    private static String commandLine(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"), StandardCharsets.ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }

    private void assertNoCgroupBut(AttemptId running) throws IOException {
        for (Path cgroup : cgroupsOf(running)) {
            String own = cgroup.getFileName().toString();
            String prefix = own.replaceFirst("(berth-\\w+-).*", "$1");
            assertThat(cgroup.getParent().toFile().list((parent, name) -> name.startsWith(prefix)))
                    .containsExactly(own);
        }
    }

    private List<Path> cgroupsOf(AttemptId id) throws IOException {
        List<Path> cgroups = Journals.stateOf(node.directory, id).getCgroupsList().stream()
                .map(Path::of)
                .toList();
        assertThat(cgroups).isNotEmpty().allMatch(Files::isDirectory);
        return cgroups;
    }
}
