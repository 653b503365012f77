package io.berth.main.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DraftTest {
    @Test
    void changingAPortKeepsThatOfThePilotsWhichIsNotAskedAbout(@TempDir Path home) throws Exception {
        Path file = Files.writeString(home.resolve("config.yaml"), "ports:\n  pilots: 7100\n");

        assertThat(Draft.of(file).withPorts("7000", "5555", "50051", "9090").text())
                .isEqualTo("ports: {gossip: 7000, bus: 5555, grpc: 50051, metrics: 9090, pilots: 7100}\n");
    }
}
