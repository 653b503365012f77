package io.berth.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes top-level settings in a configuration file, and leaves its other lines and comments as they are. */
public final class ConfigEditor {
    private ConfigEditor() {}

    /** Returns the new text, and writes nothing. Each value is YAML on one line; an empty one removes the key. */
    public static String edited(Path file, Map<String, String> changes) {
        List<String> lines = new ArrayList<>();
        Map<String, String> unwritten = new LinkedHashMap<>(changes);
        boolean replacing = false;
        for (String line :
                (Files.exists(file) ? YamlReader.textOf(file) : "").lines().toList()) {
            String key = line.replaceFirst("^[\"']?(\\w+)[\"']?\\s*:.*|.*", "$1");
            if (!key.isEmpty()) {
                replacing = changes.containsKey(key);
                addSetting(lines, key, unwritten.remove(key));
            }
            if (!replacing || line.isBlank() || line.startsWith("#")) {
                lines.add(line);
            }
        }
        unwritten.forEach((key, value) -> addSetting(lines, key, value));
        return String.join("\n", lines) + "\n";
    }

    /** What the text would mean, with no variables laid over it. */
    public static Settings settingsIn(String text) {
        return Settings.read(
                Section.root(YamlReader.readText("the new configuration", text).entries(), Map.of()), Map.of());
    }

    private static void addSetting(List<String> lines, String key, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            lines.add(key + ": " + value);
        }
    }
}
