package io.berth.runner.accounts;

import static io.berth.runner.StandInDaemon.await;
import static io.berth.runner.StandInDaemon.stateOf;
import static io.berth.runner.accounts.SharedServer.ENDLESS;
import static io.berth.runner.accounts.SharedServer.NEVER;
import static io.berth.runner.accounts.SharedServer.gate;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.AttemptId;
import io.berth.api.records.Exit;
import io.berth.api.records.Grant;
import io.berth.api.records.StopCause;
import io.berth.runner.Hogs;
import io.berth.runner.NeedsRoot;
import io.berth.runner.cgroups.RealCgroups;
import io.berth.runner.server.Journals;
import io.berth.runner.wire.Limits;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@NeedsRoot
class UserCgroupTest extends OwnServer {

    @BeforeEach
    void requireCgroups() throws IOException {
        RealCgroups.assumeWritable(server.directory);
    }

    @Test
    void anAccountsJobsAreCappedAndWeighedAndLeaveNoCgroup() throws Exception {
        server.start(ENDLESS);
        List<AttemptId> running = Stream.of(1000, 2000)
                .map(cpus -> server.launch(granted(cpus, 0, gate("end"))))
                .toList();
        running.forEach(server::awaitStart);
        List<Path> accounts =
                cgroupsOf(running.get(0)).stream().map(Path::getParent).toList();
        await().until(() -> accounts.stream()
                .flatMap(cgroup -> RealCgroups.weights(cgroup).stream())
                .toList()
                .equals(List.of(3.0)));

        Exit greedy = server.run(granted(1000, 32, Hogs.touching(100))).getExit();
        server.open("end");
        running.forEach(server::awaitEnd);
        server.stopDaemon();

        assertThat(greedy.getStopCause()).isEqualTo(StopCause.STOP_MEMORY);
        assertThat(greedy.getUsed().getPeakMemoryMb()).isBetween(20, 33);
        assertThat(accounts).noneMatch(Files::exists);
    }

    @Test
    void rootFindsAnUntraceableProcessByItsCgroupWhenNoSupervisorCanStart() throws Exception {
        server.start(ENDLESS);
        AttemptId id =
                server.launch(granted(1000, 0, "env -i setsid -f sh -c 'echo $$; exec sleep 600'; " + gate("never")));
        server.awaitStart(id);
        await().until(() -> Files.readString(server.stdoutOf("nobody", id)).endsWith("\n"));
        long hidden =
                Long.parseLong(Files.readString(server.stdoutOf("nobody", id)).strip());
        List<Path> cgroups = cgroupsOf(id);
        server.stopDaemon();
        server.killSupervisorOf("nobody");
        Files.setPosixFilePermissions(server.accounts.ofUser("nobody").resolve("lock"), Set.of());
        server.start(new WatchTimes(NEVER, NEVER, Duration.ofMillis(500), NEVER));

        server.supervisors.stop(id, StopCause.STOP_CANCELLED);

        server.awaitEnd(id);
        assertThat(stateOf(hidden)).isEqualTo('Z');
        assertThat(cgroups).noneMatch(Files::exists);
    }

    private ProcessSpec.Builder granted(int cpuMillis, int memoryMb, String line) {
        return server.job("nobody", line)
                .setGrant(Grant.newBuilder().setCpuMillis(cpuMillis).setMemoryMb(memoryMb))
                .setLimits(Limits.newBuilder().setCpuMillis(cpuMillis).setMemoryMb(memoryMb));
    }

    private List<Path> cgroupsOf(AttemptId id) throws IOException {
        List<Path> cgroups = Journals.stateOf(server.accounts.ofUser("nobody"), id).getCgroupsList().stream()
                .map(Path::of)
                .toList();
        assertThat(cgroups).isNotEmpty().allMatch(Files::isDirectory);
        return cgroups;
    }
}
