package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static io.berth.product.Machine.isAlive;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A master that is no worker, with a pool whose {@code ssh} is a stand-in that runs its command on this machine. */
@Lengthy
class PilotLogsIT extends OwnNode {
    private Optional<ProcessHandle> pilot = Optional.empty();

    @AfterEach
    void endPilot() {
        pilot.ifPresent(ProcessHandle::destroy);
    }

    @Test
    void logSurvivesACrashOfTheNodeAndOutlivesItsPilotUntilItExpires() throws IOException {
        Path ssh = machine.write("bin/ssh", "#!/bin/bash\nexec sh -c \"${*: -1}\"\n");
        assertThat(ssh.toFile().setExecutable(true)).isTrue();
        Map<String, String> withSsh = Map.of("PATH", ssh.getParent() + ":" + System.getenv("PATH"));
        Path pilots = machine.directory.resolve("pilots");
        machine.configure(
                "role: master",
                "pools: [{name: box, kind: ssh, hosts: [localhost], idle_timeout: 1s, directory: '" + pilots + "'}]");
        machine.berth(withSsh, "start", "--detach").succeeds();
        String id = machine.submit(
                "sh",
                "-c",
                "echo before; " + gate("go") + "; echo during; echo $$ > pid; " + gate("end") + "; echo after");
        Run follower = machine.berth("logs", "-f", id);
        eventually(() -> follower.stdout().equals("before\n"));
        String name = machine.job(id).getString("node");
        pilot = ProcessHandle.of(Long.parseLong(machine.awaitFile("pilots/box/" + name + "/pid")));

        machine.killDaemon();
        machine.open("go");
        machine.awaitFile("pid");
        machine.berth(withSsh, "start", "--detach").succeeds();
        Run second = machine.berth("logs", "-f", id);
        eventually(() -> second.stdout().equals("before\nduring\n"));
        machine.open("end");

        assertThat(second.succeeds().stdout()).isEqualTo("before\nduring\nafter\n");
        assertThat(machine.job(id).getString("state")).isEqualTo("COMPLETED");
        eventually(() -> !isAlive(Long.toString(pilot.orElseThrow().pid())));

        Run later = machine.berth("logs", id).succeeds();
        assertThat(later.stdout()).isEqualTo("before\nduring\nafter\n");
        assertThat(later.stderr()).isEmpty();

        machine.berth("stop").succeeds();
        machine.configure("role: master", "keep_logs: 1s").start();
        eventually(() -> Files.notExists(Home.at(machine.home).pilotLogs().resolve(name)));
    }
}
