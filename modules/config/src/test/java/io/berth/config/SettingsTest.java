package io.berth.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final Path SHIPPED = Path.of("../../conf/config.yaml");
    private static final String EVERYTHING = """
            # Réglages
            node_name: gpu-10
            bind_addr: 127.0.0.2
            ports: {gossip: 1, bus: 2, grpc: 0, metrics: 0}
            max_queue_size: 5
            drain_timeout: 60
            kill_grace: 00:00:07
            keep_logs: 2d
            keep_history: 0
            min_free_disk: 1G
            cpus: 1.5
            memory: 64G
            gpus:
              - {vendor: AMD, model: MI210, memory: 64G}
              - model: T4
            gpu_slots: [4, 0]
            gpu_allow: [1]
            max_jobs: 1
            labels: {rack: 010, spot: no}
            on_job_end:
              webhook: https://example.org/hook?key=1
              command: mail -s "$BERTH_JOB_ID" ada
              timeout: 5
            """;

    private Home home;

    @BeforeEach
    void chooseHome(@TempDir Path directory) {
        home = Home.at(directory);
    }

    @Test
    void everySettingReachesItsAccessor() throws IOException {
        Settings.Loaded loaded = load(EVERYTHING);

        assertThat(loaded.warnings()).isEmpty();
        assertThat(loaded.settings())
                .returns("both", each -> each.membership().role().toString())
                .returns("gpu-10", Settings::nodeName)
                .returns("127.0.0.2", each -> each.membership().bindAddress())
                .returns(
                        new Port("ports.gossip", 1, true),
                        settings -> settings.ports().gossip())
                .returns(
                        new Port("ports.bus", 2, true),
                        settings -> settings.ports().bus())
                .returns(
                        new Port("ports.grpc", 0, true),
                        settings -> settings.ports().grpc())
                .returns(5, s -> s.policy().maxQueueSize())
                .returns(Duration.ofSeconds(60), Settings::drainTimeout)
                .returns(Duration.ofSeconds(7), Settings::killGrace)
                .returns(Duration.ofDays(2), Settings::keepLogs)
                .returns(Duration.ZERO, Settings::keepHistory)
                .returns(1024L, Settings::minFreeDiskMb)
                .returns(OptionalDouble.of(1.5), Settings::cpus)
                .returns(OptionalLong.of(65536), Settings::memoryMb)
                .returns(new GpuOffer(Optional.of(Set.of(1)), Optional.of(List.of(4, 0)), 1), Settings::gpuOffer)
                .returns(1, Settings::maxJobs)
                .returns(
                        new JobEndHooks(
                                Optional.of(URI.create("https://example.org/hook?key=1")),
                                Optional.of("mail -s \"$BERTH_JOB_ID\" ada"),
                                Duration.ofSeconds(5)),
                        Settings::onJobEnd)
                .returns(Map.of("rack", "010", "spot", "no"), Settings::labels);
        assertThat(loaded.settings().gpus().orElseThrow())
                .containsExactly(
                        new DeclaredGpu("amd", "MI210", OptionalLong.of(65536)),
                        new DeclaredGpu("nvidia", "T4", OptionalLong.empty()));
    }

    @Test
    void shippedFileStatesTheDefaults() throws IOException {
        Settings.Loaded defaults = Settings.load(home, Optional.empty(), Map.of());

        assertThat(Settings.load(home, Optional.of(SHIPPED), Map.of())).isEqualTo(defaults);
        assertThat(load("# nothing\nports:\ncpus: ~\n")).isEqualTo(defaults);
        assertThat(defaults.settings().nodeName()).matches("[\\w.-]+");
        assertThat(defaults.settings().ports().metrics()).isEqualTo(new Port("ports.metrics", 9090, false));
        assertThat(defaults.settings().gpus()).isEmpty();
    }

    @Test
    void shippedExamplesLoadOnceUncommented() throws IOException {
        Settings.Loaded loaded = load(Files.readString(SHIPPED).replaceAll("(?m)^# (?=[a-z_]+:| )", ""));

        assertThat(loaded.warnings()).isEmpty();
        assertThat(loaded.settings().ports().grpc()).isEqualTo(new Port("ports.grpc", 50051, true));
        assertThat(loaded.settings().gpus().orElseThrow()).hasSize(2);
    }

    @Test
    void variablesWinOverTheFileAndStrangeOnesAreIgnored() throws IOException {
        Files.writeString(home.configFile(), "kill_grace: 1\ncpus: 2\nports: {bus: 1}\nlabels: {Rack: a1, row: 4}");
        Map<String, String> env = Map.of(
                "BERTH_KILL_GRACE", " 2m ",
                "BERTH_CPUS", "",
                "BERTH_PORTS_ZMQ", "6000",
                "BERTH_GPUS", "0",
                "BERTH_LABELS_RACK", "b2 # top",
                "BERTH_LABELS_GPU_KIND", "old",
                "BERTH_JOB_ID", "42");

        Settings.Loaded loaded = Settings.load(home, Optional.empty(), env);

        assertThat(loaded.warnings()).isEmpty();
        assertThat(loaded.settings())
                .returns(Duration.ofMinutes(2), Settings::killGrace)
                .returns(OptionalDouble.of(2), Settings::cpus)
                .returns(6000, settings -> settings.ports().bus().number())
                .returns(Optional.of(List.of()), Settings::gpus)
                .returns(Map.of("Rack", "b2 # top", "row", "4", "gpu_kind", "old"), Settings::labels);
    }

    @Test
    void badVariableIsNamed() {
        assertThatThrownBy(() -> Settings.load(home, Optional.empty(), Map.of("BERTH_PORTS_GRPC", "http")))
                .hasMessage("BERTH_PORTS_GRPC: ports.grpc: expected a port from 1 to 65535, or 0 for any free one,"
                        + " but found 'http'.");
    }

    @Test
    void taschFileForOneMachineLoads() throws IOException {
        Settings.Loaded loaded = load("""
                role: both
                node_name: ""
                master_addr: 127.0.0.1
                ports: {gossip: 7950, grpc: 50052, zmq: 5556, metrics: 9092}
                tls: {enabled: false, cert_file: "", key_file: "", ca_file: ""}
                """);

        assertThat(loaded.warnings()).isEmpty();
        assertThat(loaded.settings().ports().bus().number()).isEqualTo(5556);
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "127.0.0.1:7946", "'::1'", "'[::1]:7946'", "[a, b:1, 10.0.0.3]", "a,b, c"})
    void mastersAreAcceptedInEveryForm(String address) throws IOException {
        assertThat(load("master_addr: " + address).warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            kill_grace: soon                  | kill_grace: 'soon' is not a duration
            kill_grace: [1]                   | expected a duration such as 90s, but found a list
            memory: 0                         | expected a size above 0
            cpus: 0.0                         | expected a number from 0.001
            cpus: 1,5                         | but found '1,5'
            max_queue_size: 99999999999       | expected a whole number from 0 to 2147483647
            node_name: a/b                    | letters, digits, dots, dashes and underscores
            ports: 80                         | expected 'key: value' pairs
            ports: {grpc: 65536}              | ports.grpc: expected a port
            ports: {gossip: 9090}             | ports.gossip and ports.metrics are both 9090
            ports: {bus: 1, zmq: 2}           | another name for ports.bus
            gpus: -1                          | expected a count from 0 to 1024, or a list
            gpus: [0, 1]                      | expected each GPU as {vendor
            gpus: [{vendor: nvidai}]          | gpus.vendor: expected one of nvidia, amd
            labels: {rack:a1}                 | 'rack:a1' is not a label's name
            labels: {rack: [a]}               | labels.rack: expected a single value
            gpu_slots: 257                    | expected a number from 0 to 256, or a list
            gpu_slots: [1, many]              | but found 'many'
            gpu_allow: 2,3                    | expected a list of GPU indices, such as [2, 3]
            max_jobs: -1                      | max_jobs: expected a whole number
            max_retries: 101                  | expected a whole number from 0 to 100
            min_priority: high                | expected a whole number from -999999
            user_jobs: [4]                    | user_jobs: expected a whole number
            user_gpus: {override: {ada: 0.5}} | user_gpus.override.ada: expected a whole number
            fair_share: {weight: -1}          | fair_share.weight: expected a number from 0
            fair_share: {half_life: 0}        | expected a duration above 0
            on_job_end: {webhook: ftp://a/b}  | on_job_end.webhook: expected an http or https URL
            on_job_end: {webhook: example.org} | expected an http or https URL
            on_job_end: {webhook: http://a b} | Illegal character
            on_job_end: {command: [a, b]}     | expected one line for the shell
            on_job_end: {timeout: 0}          | expected a duration above 0
            role: boss                        | expected one of master, worker, both
            bind_addr: gpu-1.example          | expected one of this machine's IP addresses
            master_addr: [gpu-1, gpu-2]       | 1, 3 or 5 masters
            master_addr: a, b, A:7946         | a:7946 is listed twice
            master_addr: http://gpu-1         | expected host or host:port
            master_addr: gpu-1:99999          | expected host or host:port
            auth: password                    | expected one of token, none
            web: {hosts: 'https://gpu-1'}     | expected a host name, with no scheme or port
            metrics_prefix: my-lab            | expected a word of up to 32 letters
            keep_logs: 2d                     | 'keep_logs' is already set
            KEEP_LOGS: 2d                     | 'KEEP_LOGS' is already set
            bind_addr: ':::'                  | expected one of this machine's IP addresses
            master_addr: '[1:2:3]:80'         | expected host or host:port
            labels: {a: "\\0"}                | it has a NUL character
            labels: {a: "\\UFFFFFFFF"}        | this is not valid YAML
            bind_addr: ::1.2.3.99999999999    | expected one of this machine's IP addresses
            a: b: c                           | this is not valid YAML
            labels: &loop {a: *loop}          | aliases expand too far
            """)
    void mistakeIsRefusedWithItsFileAndLine(String line, String complaint) {
        assertThatThrownBy(() -> load("# comment\nkeep_logs: 1d\n" + line + "\n"))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith(home.configFile() + ", line 3: ")
                .hasMessageContaining(complaint);
    }

    @Test
    void defaultWalltimeMayNotExceedTheMaximum() {
        assertThatThrownBy(() -> load("max_walltime: 1h\ndefault_walltime: 2h"))
                .hasMessageContaining("line 2: default_walltime: expected at most max_walltime, which is 1h");
    }

    @Test
    void unknownKeysAreWarnedOfWithTheNearestKnownOne() throws IOException {
        String file = home.configFile().toString();

        assertThat(load("kill_grase: 1\ngrpc: 1\ncolour: red\nports: {metrcs: 1}\ngpus: [{memroy: 1G}]")
                        .warnings())
                .containsExactly(
                        file + ", line 1: the unknown key 'kill_grase' is ignored. Did you mean 'kill_grace'?",
                        file
                                + ", line 2: the unknown key 'grpc' is ignored. Did you mean 'grpc' indented under 'ports:'?",
                        file + ", line 3: the unknown key 'colour' is ignored.",
                        file + ", line 4: the unknown key 'ports.metrcs' is ignored. Did you mean 'ports.metrics'?",
                        file + ", line 5: the unknown key 'gpus.memroy' is ignored. Did you mean 'gpus.memory'?");
    }

    @Test
    void sameSettingsHoweverTheFileWasSaved() throws IOException {
        Settings.Loaded expected = load(EVERYTHING);
        String windows = EVERYTHING.replace("\n", "\r\n");

        for (byte[] variant : List.of(
                ("\uFEFF" + windows).getBytes(UTF_8),
                ("\uFEFF" + windows).getBytes(UTF_16LE),
                windows.getBytes(UTF_16LE),
                windows.getBytes(UTF_16),
                windows.getBytes(ISO_8859_1),
                EVERYTHING.replace("\n", "\r").getBytes(UTF_8),
                EVERYTHING.replace("\n", " \t\n").replace(": ", " :  ").getBytes(UTF_8),
                EVERYTHING.replace(' ', '\u00A0').getBytes(UTF_8))) {
            assertThat(load(variant)).isEqualTo(expected);
        }
    }

    @Test
    void characterOfTwoHalvesIsReadWhereverItFalls() throws IOException {
        for (String margin : List.of("#", "# ")) {
            assertThat(load(margin + "😀".repeat(3000) + "\ncpus: 2").settings().cpus())
                    .hasValue(2);
        }
    }

    @Test
    void valueInAnUnknownEncodingIsRefusedRatherThanMangled() {
        assertThatThrownBy(() -> load("labels: {city: Zürich}".getBytes(ISO_8859_1)))
                .hasMessageContaining("Save it as UTF-8");
    }

    @Test
    void fileThatIsNoConfigurationIsRefused() {
        Map.of(
                        "#".repeat(300_000),
                        "larger than 256 KiB",
                        "[".repeat(20_000),
                        "not valid YAML",
                        "a: &a ' " + "x".repeat(100_000) + "'\nb: [" + "*a,".repeat(40_000) + "]",
                        "aliases expand too far",
                        "? " + "k".repeat(100_000) + "\n: {"
                                + IntStream.range(0, 20_000)
                                        .mapToObj(key -> key + ",")
                                        .collect(joining()) + "}",
                        "not valid YAML",
                        "just words",
                        "line 1: expected 'key: value' pairs",
                        "cpus: 1\n\u0007",
                        "line 2: this is not valid YAML",
                        "ports:\n\tgrpc: 1",
                        "line 2: this is not valid YAML",
                        "cpus: 1\n---\ncpus: 2",
                        "line 2: this is not valid YAML")
                .forEach((text, complaint) -> assertThatThrownBy(() -> load(text))
                        .isInstanceOf(ConfigException.class)
                        .hasMessageContaining(complaint));
    }

    @Test
    void namedFileMustExist() {
        Path missing = home.directory().resolve("missing.yaml");

        assertThatThrownBy(() -> Settings.load(home, Optional.of(missing), Map.of()))
                .hasMessageContaining(missing + ": no such file");
    }

    private Settings.Loaded load(String text) throws IOException {
        return load(text.getBytes(UTF_8));
    }

    private Settings.Loaded load(byte[] content) throws IOException {
        Files.write(home.configFile(), content);
        return Settings.load(home, Optional.empty(), Map.of());
    }
}
