package io.berth.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaschSettingsTest {
    private static final String FILE = """
            role: worker
            node_name: gpu-2
            master_addr: 10.0.0.1
            ports:
                gossip: 7950
                grpc: 50052
                zmq: 5556
                metrics: 9092
            max_queue_size: 0
            max_retries: 1
            drain_timeout: 30
            tls:
                enabled: false
                cert_file: ""
                key_file: ""
                ca_file: ""
            """;
    private static final Map<String, String> VARIABLES = Map.of(
            "TASCH_MASTER_ADDR",
            "10.0.0.9",
            "TASCH_ADVERTISE_ADDR",
            "10.0.0.2",
            "TASCH_GOSSIP_PORT",
            "1",
            "TASCH_ZMQ_PORT",
            "2",
            "TASCH_GRPC_PORT",
            "3",
            "TASCH_METRICS_PORT",
            "4",
            "TASCH_GRPC_ADDR",
            "10.0.0.9:3");

    private Home home;
    private Path ownFile;
    private Path systemFile;

    @BeforeEach
    void writeTaschsFile(@TempDir Path directory) throws IOException {
        home = Home.at(directory.resolve(".berth"));
        ownFile = Files.writeString(
                Files.createDirectory(directory.resolve(".tasch")).resolve("config.yaml"), FILE);
        systemFile = directory.resolve("etc.yaml");
    }

    @Test
    void taschsVariablesWinOverTheFile() {
        Settings.Loaded loaded = Settings.load(home, Optional.of(ownFile), VARIABLES);

        assertThat(portsOf(loaded)).containsExactly(1, 2, 3, 4);
        assertThat(loaded.settings().membership().masters()).containsExactly(new HostPort("10.0.0.9", 1));
        assertThat(loaded.settings().membership().advertiseAddress()).contains("10.0.0.2");
        assertThat(loaded.warnings()).singleElement().asString().contains("TASCH_GRPC_ADDR is not needed");
    }

    @Test
    void berthsVariablesWinOverTaschs() {
        Map<String, String> both = new HashMap<>(VARIABLES);
        both.putAll(Map.of("BERTH_PORTS_BUS", "12", "BERTH_PORTS_GRPC", "13", "BERTH_PORTS_METRICS", ""));

        assertThat(portsOf(Settings.load(home, Optional.of(ownFile), both))).containsExactly(1, 12, 13, 4);
    }

    @Test
    void badVariableIsNamed() {
        assertThatThrownBy(() -> Settings.load(home, Optional.empty(), Map.of("TASCH_ZMQ_PORT", "x")))
                .hasMessageStartingWith("TASCH_ZMQ_PORT: ports.zmq: expected a port");
    }

    @Test
    void newHomeTakesTaschsFileOverOnceAndGetsLongIds() {
        assertThat(adopt()).contains(ownFile);

        Settings.Loaded loaded = Settings.load(home, Optional.empty(), Map.of());
        assertThat(loaded.warnings()).isEmpty();
        assertThat(portsOf(loaded)).containsExactly(7950, 5556, 50052, 9092);
        assertThat(home.configFile()).hasContent(FILE + "first_job_id: 10000001");
        assertThat(ownFile).hasContent(FILE);
        assertThat(adopt()).isEmpty();
    }

    @Test
    void fileThatCannotTakeAnotherLineIsCopiedAsItIs() throws IOException {
        Files.writeString(ownFile, "{role: master}");

        adopt();

        assertThat(home.configFile()).hasContent("{role: master}");
    }

    @Test
    void machinesFileComesBeforeTheUsers() throws IOException {
        Files.writeString(systemFile, "node_name: system");

        assertThat(adopt()).contains(systemFile);
    }

    @Test
    void homeThatWasNamedOrHasHadANodeIsLeftAlone() throws IOException {
        assertThat(TaschSettings.adopt(home, Map.of("BERTH_HOME", home.toString()), systemFile))
                .isEmpty();
        Files.createDirectories(home.keys());

        assertThat(adopt()).isEmpty();
        assertThat(home.configFile()).doesNotExist();
    }

    @Test
    void malformedFileIsRefusedUnderItsOwnNameAndNotCopied() throws IOException {
        Files.writeString(ownFile, "role: both\nmax_retries: many");

        assertThatThrownBy(this::adopt).hasMessageStartingWith(ownFile + ", line 2: max_retries");
        assertThat(home.configFile()).doesNotExist();
    }

    private Optional<Path> adopt() {
        return TaschSettings.adopt(home, Map.of(), systemFile);
    }

    private static List<Integer> portsOf(Settings.Loaded loaded) {
        Ports ports = loaded.settings().ports();
        return Stream.of(ports.gossip(), ports.bus(), ports.grpc(), ports.metrics())
                .map(Port::number)
                .toList();
    }
}
