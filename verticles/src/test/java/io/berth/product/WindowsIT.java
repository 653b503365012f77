package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** A Windows worker under Wine, in the cluster of a Linux master. */
@Lengthy
@EnabledIfEnvironmentVariable(
        named = Wine.JDK_VARIABLE,
        matches = ".+",
        disabledReason = "it needs Wine, and the home of a Windows JDK in " + Wine.JDK_VARIABLE)
class WindowsIT {
    private static final String ON_WINDOWS = "ad.os == \"windows\"";
    private static final int PATIENCE_MILLIS = 120_000;

    private static Lab lab;
    private static Machine master;
    private static Wine windows;

    private ServerSocket jobs;

    @BeforeAll
    static void joinAWindowsWorker(@TempDir Path directory) throws IOException {
        lab = new Lab(directory, Lab.LOOPBACK, "gpus: 0");
        windows = new Wine(Files.createDirectory(directory.resolve("windows")));
        master = lab.found("both", 1);
        lab.start(1);
        windows.install();
        Files.writeString(windows.file("invite"), lab.invite(1, "worker"));
        windows.berth(("setup --join C:\\invite --node-name " + Lab.name(2) + " --bind-addr " + Lab.LOOPBACK.address(2)
                                + " --gossip-port 0 --bus-port 0 --grpc-port 0 --metrics-port 0")
                        .split(" ", -1))
                .succeeds();
        Files.writeString(
                windows.file("Berth home/config.yaml"), "gpus: 0\nkill_grace: 1s\n", StandardOpenOption.APPEND);
        windows.start();
        lab.awaitReady(1, 1, 2);
    }

    @AfterAll
    static void endBoth() {
        try (Lab linux = lab) {
            windows.close();
        }
    }

    @BeforeEach
    void listenForJobs() throws IOException {
        jobs = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
        jobs.setSoTimeout(PATIENCE_MILLIS);
    }

    @AfterEach
    void stopListening() throws IOException {
        jobs.close();
    }

    @Test
    void lineRunsThroughCmdAndReturnsItsLogAndExitCode() {
        Run run = run("--env", "greeting=hello", "echo %GREETING% from %OS% on %BERTH_NODE%& 1>&2 echo oops& exit 3")
                .exits(3);

        assertThat(run.stdout()).isEqualTo("hello from Windows_NT on n2\r\n");
        assertThat(run.stderr()).contains("oops");
    }

    @Test
    void aScriptWithoutAnInterpreterRunsThroughCmd() {
        master.write("job.txt", "#BERTH -e GREETING=hello\n@echo %GREETING% %1\n@exit 5\n");

        assertThat(run("--script", "job.txt", "there").exits(5).stdout()).isEqualTo("hello there\r\n");
    }

    @Test
    void exitCodeThatUnixCannotHoldIsStillAFailure() {
        run("exit 256").exits(1);
    }

    @Test
    void wordsReachAProgramExactly() {
        String[] words = {"a b", "", "%OS%", "x&y|z", "say \"hi\"", "C:\\a b\\", "\\\"", "*", "caf\u00e9", "two\nlines"
        };

        Run run = run(program(List.of(), "print", words)).succeeds();

        assertThat(run.stdout()).isEqualTo("[" + String.join("][", words) + "]");
    }

    @Test
    void wordsForABatchFileOrABuiltInCommandAreNeverRunAsCommands() throws IOException {
        Files.writeString(Files.createDirectory(windows.file("my tools")).resolve("show.cmd"), "@echo %1 %2\r\n");

        assertThat(run("--cwd", "C:\\my tools", "show", "a & exit 9", "plain")
                        .succeeds()
                        .stdout())
                .isEqualTo("\"a & exit 9\" plain\r\n");
        assertThat(run("echo", "two", "a & exit 9").succeeds().stdout()).isEqualTo("two \"a & exit 9\"\r\n");
    }

    @Test
    void whatWindowsCannotRunIsRefusedByName() {
        run("no-such-program", "x").isRefused("'no-such-program' was not found in the PATH");
        run("echo one\necho two").isRefused("line break");
    }

    @Test
    void scriptRunsAsABatchFileAndOneForUnixIsLeftToOtherNodes() {
        Path batch = master.write("job", "@echo %1\n@exit 4\n");
        Path shell = master.write("job.sh", "#!/bin/sh\ntrue\n");

        assertThat(run("--script", batch.toString(), "word").exits(4).stdout()).isEqualTo("word\r\n");
        String id = submit("--script", shell.toString());
        Machine.eventually(() -> master.job(id).getString("reason").contains("its script is for Unix"));
        master.berth("cancel", id).succeeds();
    }

    @Test
    void commandLineOnWindowsKeepsWildcardsAndAnyAlphabet() {
        String id = windows.berth("submit", "--name", "\u65e5\u672c", "echo", "*")
                .succeeds()
                .stdout()
                .strip();

        assertThat(master.awaitEnd(id).getString("name")).isEqualTo("\u65e5\u672c");
        assertThat(master.berth("logs", id).succeeds().stdout().strip()).isEqualTo("*");
    }

    @Test
    void eachAttemptsOutputFileStaysItsLog() {
        String id = submit("--retries", "1", "--output", "C:\\out\\log.txt", "echo attempt %BERTH_ATTEMPT%& exit 1");
        master.awaitEnd(id);

        assertThat(windows.file("out/log.txt")).content().isEqualTo("attempt 2\r\n");
        assertThat(windows.file("out/log.txt.attempt-1")).content().isEqualTo("attempt 1\r\n");
        assertThat(master.berth("logs", id, "--attempt", "1").succeeds().stdout())
                .isEqualTo("attempt 1\r\n");
    }

    @Test
    void cancelEndsTheWholeTreeWithItsOrphan() throws IOException {
        String id = submit(program(List.of(), "tree", port()));
        try (Socket first = jobs.accept();
                Socket second = jobs.accept();
                Socket third = jobs.accept()) {
            master.berth("cancel", id).succeeds();

            assertThat(master.awaitEnd(id).getString("state")).isEqualTo("CANCELLED");
            assertThat(List.of(first, second, third)).allMatch(WindowsIT::losesItsProcess);
        }
    }

    @Test
    void jobThatPassesItsMemoryIsKilledWithThatReason() {
        String id = submit(program(List.of("--retries", "0", "--memory", "200M"), "hog", port()));

        assertThat(master.awaitEnd(id).getString("reason")).contains("used more than its 200");
    }

    @Test
    void jobOutlivesAKilledDaemonAndKeepsItsExitCode() throws IOException {
        String id = submit(program(List.of("--retries", "0"), "stay", port()));
        try (Socket job = jobs.accept()) {
            windows.killDaemon();
            job.getOutputStream().write(42);
            assertThat(losesItsProcess(job)).isTrue();
        }
        windows.start();

        assertThat(master.awaitEnd(id).getInteger("exit_code")).isEqualTo(42);
        assertThat(master.berth("logs", id).succeeds().stdout()).isEqualTo("told 42");
    }

    private static boolean losesItsProcess(Socket connection) {
        try {
            connection.setSoTimeout(PATIENCE_MILLIS);
            return connection.getInputStream().read() < 0;
        } catch (SocketTimeoutException stillThere) {
            return false;
        } catch (IOException reset) {
            return true;
        }
    }

    private String port() {
        return Integer.toString(jobs.getLocalPort());
    }

    private static String[] program(List<String> options, String role, String... arguments) {
        Path classes = Path.of(URI.create(WindowsProgram.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        List<String> words = new ArrayList<>(options);
        words.addAll(
                List.of(windows.java(), "-Xmx600m", "-cp", Wine.pathOf(classes), WindowsProgram.class.getName(), role));
        words.addAll(List.of(arguments));
        return words.toArray(String[]::new);
    }

    private static Run run(String... arguments) {
        return onWindows("run", arguments);
    }

    private static String submit(String... arguments) {
        return onWindows("submit", arguments).succeeds().stdout().strip();
    }

    private static Run onWindows(String command, String... arguments) {
        return master.berth(Stream.concat(Stream.of(command, "--require", ON_WINDOWS), Stream.of(arguments))
                .toArray(String[]::new));
    }
}
