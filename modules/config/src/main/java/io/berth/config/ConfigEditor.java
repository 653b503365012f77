package io.berth.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes top-level settings in a configuration file, and leaves its other lines and comments as they are. */
public final class ConfigEditor {
    private static final String DRAFT = "the new configuration";

    private ConfigEditor() {}

    /**
     * Returns the new text, to be saved as UTF-8, and writes nothing. Each value is YAML on one line; an empty one
     * removes the key. Throws {@link ConfigException} if the file is wrong already, or if anything else would change.
     */
    public static String edited(Path file, Map<String, String> changes) {
        String text = Files.exists(file) ? YamlReader.textOf(file) : "";
        if (text.contains("\uFFFD")) {
            throw new ConfigException(
                    file + " has bytes that are not UTF-8, which a change would lose. Save it as UTF-8.");
        }
        Map<String, Value> before = YamlReader.readText(file.toString(), text).entries();
        settingsOf(before);
        String lineEnd = text.contains("\r\n") ? "\r\n" : "\n";
        String edited = String.join(lineEnd, editedLines(text.lines().toList(), before, changes)) + lineEnd;
        if (!differsOnlyBy(changes, before, edited)) {
            throw new ConfigException(
                    "Cannot change " + String.join(", ", changes.keySet()) + " in " + file
                            + " without harm to the rest. Write it with each setting on a line of its own, and no braces around them all.");
        }
        return edited;
    }

    /** What the text would mean, with no variables laid over it. */
    public static Settings settingsIn(String text) {
        return settingsOf(YamlReader.readText(DRAFT, text).entries());
    }

    private static Settings settingsOf(Map<String, Value> entries) {
        return Settings.read(Section.root(entries, Map.of()), Map.of());
    }

    private static List<String> editedLines(List<String> old, Map<String, Value> entries, Map<String, String> changes) {
        Map<Integer, String> keysByLine = new HashMap<>();
        entries.forEach((key, value) -> keysByLine.put(value.origin().line() - 1, key.toLowerCase(Locale.ROOT)));
        Map<String, String> unwritten = new LinkedHashMap<>(changes);
        List<String> lines = new ArrayList<>();
        String indent = "";
        boolean replacing = false;
        int at = 0;
        for (; at < old.size() && !old.get(at).stripTrailing().equals("..."); at++) {
            String line = old.get(at);
            String key = keysByLine.get(at);
            if (key != null) {
                indent = line.substring(0, line.length() - line.stripLeading().length());
                replacing = changes.containsKey(key);
                addSetting(lines, indent + key, unwritten.remove(key));
            }
            if (!replacing || line.isBlank() || line.startsWith("#") || line.startsWith(indent + "#")) {
                lines.add(line);
            }
        }
        for (Map.Entry<String, String> change : unwritten.entrySet()) {
            addSetting(lines, indent + change.getKey(), change.getValue());
        }
        lines.addAll(old.subList(at, old.size()));
        return lines;
    }

    private static void addSetting(List<String> lines, String key, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            lines.add(key + ": " + value);
        }
    }

    /** YAML has more layouts than an edit by lines can serve, so the result is read back. */
    private static boolean differsOnlyBy(Map<String, String> changes, Map<String, Value> before, String edited) {
        Map<String, Object> expected = contentsOf(before);
        changes.forEach((key, yaml) -> expected.compute(
                key,
                (same, old) ->
                        yaml.isEmpty() ? null : YamlReader.readText(DRAFT, yaml).withoutOrigins()));
        try {
            return contentsOf(YamlReader.readText(DRAFT, edited).entries()).equals(expected);
        } catch (ConfigException noLongerYaml) {
            return false;
        }
    }

    private static Map<String, Object> contentsOf(Map<String, Value> entries) {
        Map<String, Object> contents = new HashMap<>();
        entries.forEach((key, value) -> contents.put(key.toLowerCase(Locale.ROOT), value.withoutOrigins()));
        return contents;
    }
}
