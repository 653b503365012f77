package io.berth.config;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
    private static final Path ROOT = Path.of("../..");

    @TempDir
    Path directory;

    @Test
    void eachSettingHasItsValueAndItsOrigin() throws IOException {
        List<Setting> settings = read(
                        """
                        kill_grace: 00:01:30
                        ports: {zmq: 1, grpc: 2}
                        Role: WORKER
                        cgroups: No
                        labels: {Rack: a1}
                        pools:
                          - {name: lab, kind: ssh, hosts: [a, b], max_workers: 9}
                          - name: hpc
                            kind: slurm
                            gpus: [{memory: 1.5g}]
                        """, Map.of("BERTH_PORTS_GRPC", "3", "TASCH_MASTER_ADDR", "GPU-1", "BERTH_LABELS_ROW", "4"))
                .settings();

        assertThat(settings)
                .map(setting -> (setting.key() + " = " + setting.value().orElse("none") + " (" + setting.origin() + ")")
                        .replace(directory + "/", ""))
                .contains(
                        "kill_grace = 1m30s (config.yaml, line 1)",
                        "ports.bus = 1 (config.yaml, line 2)",
                        "ports.grpc = 3 (BERTH_PORTS_GRPC)",
                        "ports.metrics = 9090 (default)",
                        "role = worker (config.yaml, line 3)",
                        "cgroups = false (config.yaml, line 4)",
                        "master_addr = [gpu-1:7946] (TASCH_MASTER_ADDR)",
                        "labels.Rack = a1 (config.yaml, line 5)",
                        "labels.row = 4 (BERTH_LABELS_ROW)",
                        "cpus = none (detected at start)",
                        "gpu_busy_memory = 2G (default)",
                        "tls.ca_file = none (default)",
                        "pools = [lab, hpc] (config.yaml, line 6)",
                        "pools.0.max_workers = 2 (config.yaml, line 7)",
                        "pools.1.walltime = 1h (default)",
                        "pools.1.gpus.0.memory = 1536M (config.yaml, line 10)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            on_job_end: {webhook: "https://ada:s3cret@example.org:8443"}    | on_job_end.webhook | https://***@example.org:8443
            on_job_end: {webhook: "https://example.org/T0/s3cret"}          | on_job_end.webhook | https://example.org/***
            on_job_end: {webhook: "https://example.org?key=s3cret"}         | on_job_end.webhook | https://example.org/***
            on_job_end: {command: "curl -u ada:s3cret example.org"}         | on_job_end.command | curl ***
            on_job_end: {command: "KEY=s3cret ./tell"}                      | on_job_end.command | ***
            pools: [{name: a, kind: pbs, prologue: [ml, export KEY=s3cret]}] | pools.0.prologue   | ml ***
            """)
    void whatMayBeASecretIsHidden(String file, String key, String shown) throws IOException {
        List<Setting> settings = read(file, Map.of()).settings();

        assertThat(values(settings)).containsEntry(key, shown);
        assertThat(settings.toString()).doesNotContain("s3cret");
    }

    @Test
    void everyValueThatIsShownCanBeGivenBack() throws IOException {
        Configuration defaults = read("", Map.of());
        Map<String, String> variables = defaults.settings().stream()
                .collect(toMap(
                        setting -> "BERTH_" + setting.key().replace('.', '_').toUpperCase(Locale.ROOT),
                        setting -> setting.value().orElse("")));

        assertThat(values(read("", variables).settings())).isEqualTo(values(defaults.settings()));
    }

    @Test
    void manualHasARowForEverySettingAndForNothingElse() throws IOException {
        List<Setting> settings = read("", Map.of()).settings();

        checkRows("docs/configuration.md", "", settings);
        checkRows("docs/shadow.md", "shadow.", settings);
        checkRows(
                "docs/pools.md",
                "pools.0.",
                read("pools: [{name: a, kind: slurm}]", Map.of()).settings());
    }

    @Test
    void shippedFileNamesEverySetting() throws IOException {
        String uncommented = Files.readString(ROOT.resolve("conf/config.yaml")).replaceAll("(?m)^# (?=[a-z_]+:| )", "");

        assertThat(read(uncommented, Map.of()).settings())
                .filteredOn(setting -> setting.origin().kind() != Origin.Kind.FILE)
                .map(Setting::key)
                // It gives these by an example, and leaves the rest to their pages.
                .filteredOn(key -> !key.matches("(pools|gpus|shadow|user_gpus)\\..*"))
                .isSubsetOf("first_job_id", "tls.enabled");
    }

    @Test
    void fileOfAnotherProgramGetsABoundedNumberOfWarnings() throws IOException {
        String file = IntStream.range(0, 5000)
                .mapToObj(number -> "k" + number + ": 1\n")
                .collect(joining());

        assertThat(read(file, Map.of()).loaded().warnings())
                .hasSize(51)
                .last()
                .asString()
                .startsWith("5000 keys in all");
    }

    /** The keys are those in the first column of the page's tables of settings. */
    private static void checkRows(String page, String prefix, List<Setting> all) throws IOException {
        List<Setting> settings =
                all.stream().filter(setting -> setting.key().startsWith(prefix)).toList();
        List<String> documented = Pattern.compile("(?m)^\\| (?:Key|Setting) \\| Default .*\\n(?:\\|.*\\n)+")
                .matcher(Files.readString(ROOT.resolve(page)))
                .results()
                .flatMap(table -> table.group().lines())
                .flatMap(row -> Pattern.compile("`(.+?)`")
                        .matcher(row.split("\\|", 3)[1])
                        .results())
                .map(key -> prefix + key.group(1))
                .toList();

        assertThat(documented).as(page).allMatch(key -> settings.stream().anyMatch(setting -> setting.isUnder(key)));
        assertThat(settings)
                .as(page)
                .isNotEmpty()
                .allMatch(setting -> documented.stream().anyMatch(setting::isUnder));
    }

    private static Map<String, String> values(List<Setting> settings) {
        return settings.stream()
                .collect(toMap(Setting::key, setting -> setting.value().orElse("")));
    }

    private Configuration read(String file, Map<String, String> variables) throws IOException {
        Home home = Home.at(directory);
        Files.writeString(home.configFile(), file);
        return Configuration.read(home, Optional.empty(), variables);
    }
}
