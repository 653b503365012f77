package io.berth.config;

import static io.berth.testing.Guard.valueOrRefusal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.testing.Damage;
import io.berth.testing.FuzzFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SettingsFuzzTest {
    private static final Home EMPTY = Home.at(Path.of("target", "no-home"));
    private static final String[] VALUES = {
        "4",
        "0.5",
        "90s",
        "1d2h",
        "01:30:00",
        "8G",
        "yes",
        "both",
        "slurm",
        "127.0.0.1",
        "::1",
        "gpu-1:7946",
        "a,b,c",
        "[0, 1]",
        "[--qos=long]",
        "{a: b}",
        "https://u:p@example.org:8/hook?k=1",
        "[{vendor: amd, memory: 1G}]",
        "[{name: a, kind: ssh, hosts: [b], cpus: 2, labels: {c: d}}]",
        "[{name: a, kind: pbs, queue: q, gpus: 2}]"
    };

    @Property(seed = "1")
    void durations(@ForAll("durationTexts") String text) {
        valueOrRefusal(IllegalArgumentException.class, () -> Durations.parse(text))
                .ifPresent(duration -> {
                    assertThat(duration).isBetween(Duration.ZERO, Duration.ofDays(20_000));
                    assertThat(Durations.parse(Durations.format(duration))).isEqualTo(duration);
                });
    }

    @Provide
    Arbitrary<String> durationTexts() {
        return Damage.toText("90", "1d 2h3m4s", "100:00:01");
    }

    @Property(seed = "1")
    void sizes(@ForAll("sizeTexts") String text) {
        valueOrRefusal(IllegalArgumentException.class, () -> Sizes.parseMebibytes(text))
                .ifPresent(mebibytes -> {
                    assertThat(mebibytes).isBetween(0L, 1L << 30);
                    assertThat(mebibytes > 0).isEqualTo(text.chars().anyMatch(digit -> digit >= '1' && digit <= '9'));
                });
    }

    @Provide
    Arbitrary<String> sizeTexts() {
        return Damage.toText("512", "1.5G", "8 GiB", "1024T");
    }

    @Property(seed = "1")
    void addressCanBeWrittenBackAndPutInAUrl(@ForAll("addresses") String text) {
        HostPort.parse(text, 1).ifPresent(address -> {
            assertThat(HostPort.parse(address.toString(), 2)).contains(address);
            assertThat(URI.create("https://" + address + "/").getAuthority()).isEqualTo(address.toString());
        });
    }

    @Provide
    Arbitrary<String> addresses() {
        return Damage.toText("gpu-1.lab:7946", "10.0.0.1", "[fe80::1]:80", "::ffff:1.2.3.4");
    }

    @Property(seed = "1")
    void settingReadsBackAsItIsShown(@ForAll("keys") String key, @ForAll("values") String text) {
        String variable = "BERTH_" + key.replace('.', '_').toUpperCase(Locale.ROOT);
        valueOrRefusal(ConfigException.class, () -> Configuration.read(EMPTY, Optional.empty(), Map.of(variable, text)))
                .flatMap(configuration -> valueOf(key, configuration))
                // These stand for more than they show.
                .filter(shown -> !shown.contains("***") && !key.equals("pools"))
                .ifPresent(shown -> assertThat(
                                valueOf(key, Configuration.read(EMPTY, Optional.empty(), Map.of(variable, shown))))
                        .contains(shown));
    }

    @Provide
    Arbitrary<String> keys() {
        return Arbitraries.of(
                        Configuration.read(EMPTY, Optional.empty(), Map.of()).settings())
                .map(Setting::key);
    }

    @Provide
    Arbitrary<String> values() {
        return Damage.toText(VALUES);
    }

    @Property(seed = "1")
    void fileIsReadOrRefusedAndAnEditChangesNothingElse(@ForAll("files") byte[] content) {
        Path file = FuzzFiles.write("config.yaml", content);
        valueOrRefusal(ConfigException.class, () -> read(file))
                .ifPresent(before -> valueOrRefusal(
                                ConfigException.class, () -> ConfigEditor.edited(file, Map.of("role", "worker")))
                        .ifPresent(edited -> {
                            Configuration after = read(FuzzFiles.write("config.yaml", edited.getBytes(UTF_8)));
                            assertThat(valueOf("role", after)).contains("worker");
                            assertThat(besidesRole(after)).isEqualTo(besidesRole(before));
                        }));
    }

    @Provide
    Arbitrary<byte[]> files() throws IOException {
        return Damage.toBytes(
                Files.readString(Path.of("../../conf/config.yaml"), ISO_8859_1).replaceAll("(?m)^# (?=[a-z_]+:| )", ""),
                "%YAML 1.2\n---\nrole: \"bo\\x74h\"\nlabels: &a {b: 'c'}\nuser_jobs: {override: {d: 1}}\n...\n",
                "  Role:\n    both\n  on_job_end:\n    command: |+\n      a\n      # b\n\n  cpus: 1",
                "labels: {\nrole: &a x\n}\r\nrole: !!str both # c\r\nnode_name: *a\r\n",
                "{\"role\": \"both\",\n \"gpus\": [{\"model\": \"\\u0041\"}]}");
    }

    private static Configuration read(Path file) {
        return Configuration.read(EMPTY, Optional.of(file), Map.of());
    }

    private static Optional<String> valueOf(String key, Configuration configuration) {
        return configuration.settings().stream()
                .filter(setting -> setting.key().equals(key))
                .findFirst()
                .flatMap(Setting::value);
    }

    private static List<String> besidesRole(Configuration configuration) {
        return configuration.settings().stream()
                .filter(setting -> !setting.isUnder("role"))
                .map(setting -> setting.key() + setting.value())
                .toList();
    }
}
