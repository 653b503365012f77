package io.berth.cli;

import static io.berth.cli.StandInNode.answer;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigCommandTest extends CommandFixture {
    @Test
    void withNoFileItNamesWhereOneWouldBe() {
        Result result = berth("config");

        assertThat(result.stdout())
                .contains("Home:      " + home, "File:      none; it would be " + home.configFile())
                .containsPattern("\nkill_grace +10s +default\n")
                .containsPattern("\ncpus +- +detected at start\n");
        assertThat(result.stderr()).isEmpty();
    }

    @Test
    void keyChoosesASettingOrASection() {
        assertThat(berth("config", "fair_share", "PORTS.ZMQ").stdout().lines().skip(2))
                .map(row -> row.split(" ", 2)[0])
                .containsExactly("fair_share.weight", "fair_share.half_life", "ports.bus");
    }

    @Test
    void unknownKeyGetsTheNearest() {
        Result result = berth("config", "kill_grase");

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.stderr()).contains("unknown setting 'kill_grase'. Did you mean 'kill_grace'?");
        assertThat(berth("config", "grpc").stderr()).contains("Did you mean 'ports.grpc'?");
    }

    @Test
    void jsonHasEveryKey() throws IOException {
        Files.writeString(home.configFile(), "colour: red\nmemory: 2048");
        Files.setLastModifiedTime(home.configFile(), FileTime.from(Instant.EPOCH));
        environment.put("BERTH_AUTH", "None");

        assertThat(berth("config", "--json", "memory", "auth", "cpus").stdout())
                .isEqualToIgnoringWhitespace("""
                {"home": "HOME", "file": "HOME/config.yaml", "changed_since_start": false,
                 "warnings": ["HOME/config.yaml, line 1: the unknown key 'colour' is ignored."],
                 "settings": [
                  {"key": "auth", "value": "none", "origin": "variable", "line": null, "variable": "BERTH_AUTH"},
                  {"key": "cpus", "value": null, "origin": "detected", "line": null, "variable": null},
                  {"key": "memory", "value": "2G", "origin": "file", "line": 2, "variable": null}]}
                """.replace("HOME", home.toString()));
    }

    @Test
    void changeThatTheRunningNodeHasNotSeenIsPointedOut() throws IOException {
        Files.writeString(home.configFile(), "cpus: 1");
        Files.setLastModifiedTime(home.configFile(), FileTime.from(Instant.now().plusSeconds(2)));

        assertThat(berth("config").stderr()).contains("the running node was started before");
        node.close();
        assertThat(berth("config").stderr()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"role: worker", "master_addr: [a, b, c]"})
    void stoppedNodeOfAClusterIsNotStartedByASubmission(String setting) throws IOException {
        Files.writeString(home.configFile(), setting);
        Files.writeString(home.nodeIdFile(), "of-an-earlier-start");
        node.on("Submit", answer(JOB_7));
        assertThat(berth("submit", "true").stdout()).isEqualTo("7\n");
        node.close();

        for (String command : new String[] {"run", "submit"}) {
            Result result = berth(command, "true");

            assertThat(result.exitCode()).isEqualTo(1);
            assertThat(result.stderr()).contains("is stopped", "`berth start --detach`");
        }
    }
}
