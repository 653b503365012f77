package io.berth.runner.linux;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.runner.cgroups.AttemptCgroup;
import io.berth.runner.posix.LibC;
import io.berth.runner.posix.OpenLogs;
import io.berth.runner.posix.PosixCommand;
import io.berth.runner.posix.PosixSpawn;
import io.berth.runner.posix.ProgramSearch;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What older systems get, tried on this one. */
class FallbacksTest {
    @Test
    void withoutGlibcsNewerActionsAJobStillGetsItsDirectoryAndNoOtherDescriptors(@TempDir Path folder)
            throws Exception {
        Path before = Path.of("/proc/self/cwd").toRealPath();
        ProcessSpec spec = ProcessSpec.newBuilder()
                .addArgv(copyFromUtf8("ls /proc/$$/fd; pwd -P"))
                .setShell(true)
                .setDirectory(copyFromUtf8(folder.toString()))
                .setStdoutPath(folder + "/out")
                .setStderrPath(folder + "/err")
                .build();

        try (OpenLogs logs = OpenLogs.create(spec)) {
            int pid = new ProgramSearch(
                            new PosixSpawn(false, false),
                            PosixCommand.of(spec, "mark"),
                            logs,
                            new Enclosure(new Gates(folder), AttemptCgroup.none()))
                    .start();
            assertThat(LibC.wait4(pid, new int[1], 0, new long[LibC.RUSAGE_WORDS]))
                    .isEqualTo(pid);
        }

        assertThat(folder.resolve("out")).hasContent("0\n1\n2\n" + folder.toRealPath());
        assertThat(Path.of("/proc/self/cwd").toRealPath()).isEqualTo(before);
        assertThat(LibC.has("a_function_of_no_glibc")).isFalse();
    }

    @Test
    void withoutChildrenFilesAScanFindsTheDescendants() throws IOException {
        Process parent = new ProcessBuilder("sh", "-c", "sleep 600 & echo $!; read line; kill $!").start();
        try {
            int child = Integer.parseInt(parent.inputReader().readLine());
            Map<Integer, ProcessStat> found = new HashMap<>();
            Parentage scan = Parentage.FromScan.take();

            scan.collect(ProcFs.stat((int) parent.pid()).orElseThrow(), found);

            assertThat(found).containsOnlyKeys((int) parent.pid(), child);
            assertThat(scan.orphans()).contains((int) parent.pid());
        } finally {
            parent.getOutputStream().close();
        }
    }
}
