package io.berth.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NodeLockTest {
    private static final long OWN_PID = ProcessHandle.current().pid();

    private final List<Process> daemons = new ArrayList<>();
    private Home home;

    /** Holds the lock in a process of its own, until its input ends. */
    static final class Daemon {
        public static void main(String[] arguments) throws IOException {
            Home home = Home.at(Path.of(arguments[0]));
            try (NodeLock lock = NodeLock.acquire(home)) {
                endpoint(ProcessHandle.current().pid()).write(home);
                System.out.println("ready");
                System.in.readAllBytes();
            } catch (ConfigException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    @BeforeEach
    void chooseHome(@TempDir Path directory) {
        home = Home.at(directory.resolve("home"));
    }

    @AfterEach
    void killDaemons() throws InterruptedException {
        for (Process daemon : daemons) {
            daemon.destroyForcibly().waitFor(30, SECONDS);
        }
    }

    @Test
    void probingAHomeThatIsNotThereCreatesNothing() {
        assertThat(NodeLock.isHeld(home)).isFalse();
        assertThat(Endpoint.read(home)).isEmpty();
        assertThat(home.directory()).doesNotExist();
    }

    @Test
    void secondDaemonIsToldThePidOfTheFirstAndDisturbsNothing() throws Exception {
        assertThat(startDaemon()).isEqualTo("ready");
        long pid = daemons.get(0).pid();

        assertThatThrownBy(() -> NodeLock.acquire(home))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("(pid " + pid + ")", "berth stop");
        assertThat(NodeLock.isHeld(home)).isTrue();
        assertThat(Endpoint.read(home)).contains(endpoint(pid));
    }

    @Test
    void killedDaemonDoesNotBlockTheNext() throws Exception {
        assertThat(startDaemon()).isEqualTo("ready");
        killDaemons();
        assertThat(NodeLock.isHeld(home)).isFalse();
        assertThat(Endpoint.read(home)).isEmpty();

        try (NodeLock lock = NodeLock.acquire(home)) {
            assertThat(home.pidFile()).hasContent(Long.toString(OWN_PID));
        }
    }

    @Test
    void oldEndpointIsGoneOnceTheLockIsHeldEvenIfItsPidWasReused() {
        home.create();
        endpoint(OWN_PID).write(home);

        try (NodeLock lock = NodeLock.acquire(home)) {
            assertThat(Endpoint.read(home)).isEmpty();
        }
    }

    @Test
    void holderDoesNotLoseTheLockByAskingAboutIt() throws Exception {
        try (NodeLock lock = NodeLock.acquire(home)) {
            assertThat(NodeLock.isHeld(home)).isTrue();
            assertThatThrownBy(() -> NodeLock.acquire(home)).isInstanceOf(ConfigException.class);

            assertThat(startDaemon()).contains("already running", "(pid " + OWN_PID + ")");
        }
    }

    @Test
    void closingTidiesUpOnceAndSparesTheSuccessor() {
        NodeLock first = NodeLock.acquire(home);
        endpoint(OWN_PID).write(home);
        first.close();
        assertThat(home.directory().toFile().list()).containsExactly("berth.lock");
        assertThat(NodeLock.isHeld(home)).isFalse();

        try (NodeLock second = NodeLock.acquire(home)) {
            first.close();
            assertThat(home.pidFile()).exists();
        }
    }

    @Test
    void damagedEndpointIsIgnored() throws IOException {
        home.create();
        Files.writeString(home.endpointFile(), "pid=" + OWN_PID + "\ngrpc_po");

        assertThat(Endpoint.read(home)).isEmpty();
    }

    private static Endpoint endpoint(long pid) {
        return new Endpoint(pid, "gpu-10", "::1", 50051, 40000, 9090, List.of("two\nlines = é", "second"));
    }

    /** Returns the first line that it prints. */
    private String startDaemon() throws IOException {
        Process daemon = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Daemon.class.getName(),
                        home.directory().toString())
                .start();
        daemons.add(daemon);
        return daemon.inputReader(UTF_8).readLine();
    }
}
