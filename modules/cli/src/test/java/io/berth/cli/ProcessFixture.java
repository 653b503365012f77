package io.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.config.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Runs shell scripts in which {@code berth} is a real process, against a stand-in node. */
abstract class ProcessFixture extends CommandFixture {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private final List<Process> processes = new ArrayList<>();

    @BeforeEach
    void writeLauncher() throws IOException {
        // The signals are reset because a test run in the background, or under nohup, inherits them ignored.
        Path launcher = Files.writeString(directory.resolve("berth"), """
                #!/bin/sh
                exec env --default-signal=HUP,INT LC_ALL="${JVM_LOCALE:-C.UTF-8}" "$JAVA" -XX:+UseSerialGC \\
                    -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Dberth.launcher="$0" -Dberth.caller.LC_ALL=set:POSIX \\
                    io.berth.cli.StandInMain "$@"
                """);
        assertThat(launcher.toFile().setExecutable(true)).isTrue();
        environment.put("PATH", directory + ":" + System.getenv("PATH"));
        environment.put("JAVA", System.getProperty("java.home") + "/bin/java");
        environment.put("CLASSPATH", System.getProperty("java.class.path"));
    }

    @AfterEach
    void endProcesses() {
        processes.forEach(Process::destroyForcibly);
        Endpoint.read(home)
                .flatMap(endpoint -> ProcessHandle.of(endpoint.pid()))
                .filter(daemonProcess -> !daemonProcess.equals(ProcessHandle.current()))
                .ifPresent(ProcessHandle::destroyForcibly);
    }

    Shell start(String script) throws IOException {
        Path stdout = Files.createTempFile(directory, "stdout", "");
        Path stderr = Files.createTempFile(directory, "stderr", "");
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", script)
                .directory(directory.toFile())
                .redirectOutput(stdout.toFile())
                .redirectError(stderr.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        processes.add(process);
        return new Shell(process, stdout, stderr);
    }

    record Shell(Process process, Path stdout, Path stderr) {
        void signal(String name) throws IOException, InterruptedException {
            Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
            assertThat(kill.waitFor()).isZero();
        }

        Result finish() throws IOException, InterruptedException {
            return new Result(process.waitFor(), Files.readString(stdout), Files.readString(stderr));
        }
    }
}
