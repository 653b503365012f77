package io.berth.runner.cgroups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.berth.api.v1.Enforcement;
import io.berth.runner.Hogs;
import io.berth.runner.NeedsRoot;
import io.berth.runner.wire.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A node inside a cgroup that the test has made, as a container or a service would be. */
@NeedsRoot
class NodeCgroupsTest {

    private final List<String> remarks = new ArrayList<>();
    private final List<Process> processes = new ArrayList<>();
    private List<Cgroup> outer = List.of();

    @TempDir
    Path home;

    @AfterEach
    void removeAll() throws InterruptedException {
        for (Process process : processes) {
            process.destroyForcibly().waitFor();
        }
        Cgroup.removeAll(outer);
    }

    @Test
    void aLimitAboveTheNodeHoldsAndIsNotTakenForTheJobsOwn() throws Exception {
        makeOuter("container", 32);
        AttemptCgroup attempt = prepare(home)
                .create("mark", Limits.newBuilder().setMemoryMb(1000).build());

        Process job = start(attempt, "exec " + Hogs.touching(100));
        job.getOutputStream().close();

        assertThat(job.waitFor()).isEqualTo(128 + 9);
        assertThat(attempt.usage().killedForMemory()).isFalse();
    }

    @Test
    void aSweepRemovesOnlyTheOwnersEmptyCgroups() throws IOException {
        makeOuter("container", 0);
        NodeCgroups own = prepare(home);
        NodeCgroups other = prepare(home.resolve("other"));
        own.create("left", Limits.getDefaultInstance());
        start(own.create("busy", Limits.getDefaultInstance()), "true");
        other.create("starting", Limits.getDefaultInstance());

        own.sweep();

        assertThat(own.directoriesOf("left")).isNotEmpty().map(Path::of).noneMatch(Files::exists);
        assertThat(own.directoriesOf("busy")).map(Path::of).allMatch(Files::exists);
        assertThat(other.directoriesOf("starting")).map(Path::of).allMatch(Files::exists);
    }

    @ParameterizedTest
    @CsvSource({"login.scope, which is not Berth's", "berth.service, set DelegateSubgroup=berth-node"})
    void version2MovesNoStrangerAndKeepsAServiceRestartable(String name, String why) throws IOException {
        makeOuter(name, 0);
        assumeTrue(
                outer.get(0).has(Cgroup.Feature.UNIFIED) && outer.get(0).has(Cgroup.Feature.MEMORY),
                "the memory controller is of version 1 here");
        Process stranger = start(new AttemptCgroup(outer), "true");

        Enforcement enforcement = prepare(home).enforcement(Enforcement.getDefaultInstance());

        assertThat(enforcement)
                .isEqualTo(Enforcement.newBuilder().setKill("cgroup2").build());
        assertThat(outer.get(0).ownProcesses()).containsExactly((int) stranger.pid());
        assertThat(remarks).singleElement().asString().contains(why);
    }

    private void makeOuter(String name, int memoryMb) {
        outer = RealCgroups.assumeWritable(home).named(name);
        AttemptCgroup.create(
                outer,
                Limits.newBuilder().setCpuMillis(1000).setMemoryMb(memoryMb).build());
    }

    private NodeCgroups prepare(Path owner) {
        return NodeCgroups.prepare(
                outer.stream()
                        .map(cgroup -> new OwnCgroup("/", cgroup.directory()))
                        .toList(),
                owner,
                remarks::add);
    }

    /** The line runs once stdin is closed. */
    private Process start(AttemptCgroup cgroup, String line) throws IOException {
        Process process = new ProcessBuilder("sh", "-c", "read go; " + line).start();
        processes.add(process);
        cgroup.add((int) process.pid());
        return process;
    }
}
