package io.berth.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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

        assertThat(text).isEqualTo("# ours\nmaster_addr: d\n\n# cards\nlabels:\n  role: x\nrole: worker\n");
        assertThat(ConfigEditor.settingsIn(text).membership().masters()).containsExactly(new HostPort("d", 7946));
    }
}
