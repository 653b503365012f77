package io.berth.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigEditorTest {
    @Test
    void replacesWholeSettingsAndKeepsEverythingElse(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("config.yaml");
        Files.writeString(
                file,
                "# ours\r\nmaster_addr:\r\n- a\r\n- b\r\n- c\r\n\r\n# cards\r\nlabels:\r\n  role: x\r\nadvertise_addr: old\r\n",
                StandardCharsets.UTF_16);
        Map<String, String> changes = new TreeMap<>(Map.of("master_addr", "d", "role", "worker", "advertise_addr", ""));

        String text = ConfigEditor.edited(file, changes);

        assertThat(text)
                .isEqualTo("# ours\r\nmaster_addr: d\r\n\r\n# cards\r\nlabels:\r\n  role: x\r\nrole: worker\r\n");
        assertThat(ConfigEditor.settingsIn(text).membership().masters()).containsExactly(new HostPort("d", 7946));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ROLE : both/cpus: 1            | role: worker/cpus: 1/
            ---/cpus: 1/...                | ---/cpus: 1/role: worker/.../
            '  cpus: 1/  # ours'           | '  cpus: 1/  # ours/  role: worker/'
            labels: {/role: x/}/role: both | labels: {/role: x/}/role: worker/
            """)
    void followsTheFilesLayout(String before, String after, @TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("config.yaml"), before.replace('/', '\n'));

        assertThat(ConfigEditor.edited(file, Map.of("role", "worker"))).isEqualTo(after.replace('/', '\n'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {cpus: 1, role: both} | without harm to the rest
            cpus: 1 # Réglages    | Save it as UTF-8
            cpus: many            | config.yaml, line 1: cpus
            """)
    void refusesRatherThanDamages(String latin1, String complaint, @TempDir Path directory) throws Exception {
        Path file = Files.writeString(directory.resolve("config.yaml"), latin1, StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> ConfigEditor.edited(file, Map.of("role", "worker")))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(complaint);
    }
}
