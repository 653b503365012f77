package io.berth.runner.macos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.berth.api.records.Exit;
import io.berth.runner.os.ProcessTree;
import io.berth.runner.os.Processes;
import io.berth.runner.os.Usage;
import io.berth.runner.posix.PosixSpawn;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** macOS's way of starting, finding and ending processes, tried on Linux's. As there, no subreaper takes the orphans. */
@Timeout(120)
class MacProcessesTest {
    @TempDir
    Path folder;

    private final ProcessTable table = new TableFromProc();
    private final MacProcesses processes = new MacProcesses(PosixSpawn.forThisLibC(), table);
    private final Map<ProcessTree, String> marks = new LinkedHashMap<>();

    @AfterEach
    void endWhatIsLeft() {
        marks.keySet().forEach(tree -> eventually(() -> !tree.kill()));
    }

    @Test
    void firstProcessIsReapedWithItsStatusAndItsTime() throws Exception {
        ProcessTree tree = start("i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done; exit 3");

        assertThat(exitOf(tree).getCode()).isEqualTo(3);
        assertThat(tree.terminate()).isFalse();
        assertThat(tree.usage().cpuMillis().orElseThrow()).isPositive();
    }

    @Test
    void orphansAreFoundByTheirSessionOrTheirMarkAndAnotherJobIsSpared() throws Exception {
        ProcessTree other = start("exec sleep 600");
        ProcessTree tree = start("(env -i sleep 600 & echo $!); (setsid sleep 600 & echo $!)");
        exitOf(tree);
        List<Integer> orphans = printedBy(tree).lines().map(Integer::valueOf).toList();
        eventually(
                () -> orphans.stream().allMatch(orphan -> table.program(orphan).equals("sleep")));
        Usage usage = tree.usage();

        eventually(() -> !tree.terminate());

        assertThat(orphans).hasSize(2).noneMatch(this::isRunning);
        assertThat(usage.memoryBytes().orElseThrow()).isPositive();
        assertThat(other.firstIsRunning()).isTrue();
    }

    @Test
    void laterSupervisorFindsAJobByItsMarkAloneAndKillsWhatIgnoresTerm() throws Exception {
        ProcessTree tree = start("trap '' TERM; sleep 600 & echo $!; wait");
        eventually(() -> printedBy(tree).endsWith("\n"));

        ProcessTree adopted = processes.adopt(0, 0, marks.get(tree));
        assertThat(adopted.pid()).isEqualTo(tree.pid());
        assertThat(adopted.terminate()).isTrue();
        eventually(() -> !adopted.kill());

        assertThat(exitOf(tree).getSignal()).isEqualTo(9);
        assertThat(isRunning(Integer.parseInt(printedBy(tree).strip()))).isFalse();
    }

    @Test
    void processThatOnlyHasTheRecordedPidIsLeftAlone() {
        ProcessTree stranger = start("exec sleep 600");

        ProcessTree adopted = processes.adopt(stranger.pid(), stranger.birth() - 1, "another mark");

        assertThat(adopted.firstIsRunning()).isFalse();
        assertThat(adopted.kill()).isFalse();
        assertThat(stranger.firstIsRunning()).isTrue();
    }

    @Test
    void warningGoesToTheHandlerAndNotToTheShellAboveIt() throws Exception {
        ProcessTree tree = start("sh -c 'trap \"exit 5\" USR1; echo ready; sleep 600 & wait'; exit $(($? + 1))");
        eventually(() -> printedBy(tree).equals("ready\n"));

        tree.warn("USR1");

        assertThat(exitOf(tree).getCode()).isEqualTo(6);
    }

    private ProcessTree start(String line) {
        String mark = UUID.randomUUID().toString();
        ProcessSpec spec = ProcessSpec.newBuilder()
                .addArgv(ByteString.copyFromUtf8(line))
                .setShell(true)
                .setDirectory(ByteString.copyFromUtf8(folder.toString()))
                .setStdoutPath(folder.resolve(mark).toString())
                .setStderrPath(folder.resolve(mark + ".err").toString())
                .build();
        ProcessTree tree = ((Processes.Started) processes.start(spec, mark)).tree();
        marks.put(tree, mark);
        return tree;
    }

    private Exit exitOf(ProcessTree tree) throws InterruptedException {
        processes.awaitExit();
        return processes.reap().get(tree.pid());
    }

    private String printedBy(ProcessTree tree) throws IOException {
        return Files.readString(folder.resolve(marks.get(tree)));
    }

    private boolean isRunning(int pid) {
        return table.find(pid).filter(ProcessTable.Row::running).isPresent();
    }

    private static void eventually(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .until(condition);
    }
}
