package io.berth.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * One level of the configuration, with the environment laid over it. A key becomes known by being asked for, so
 * whatever is left once all have been read is unknown. Used by one thread, for one load.
 */
final class Section {
    private final String keyPrefix;
    private final Map<String, Value> entries;
    private final Map<String, String> env;
    private final Set<String> known = new LinkedHashSet<>();
    private final List<Section> children = new ArrayList<>();

    private Section(String keyPrefix, Map<String, Value> entries, Map<String, String> env) {
        this.keyPrefix = keyPrefix;
        this.entries = entries;
        this.env = env;
    }

    static Section root(Map<String, Value> entries, Map<String, String> env) {
        return new Section("", entries, env);
    }

    /** Empty if it is absent or blank. Any variable wins over the file, and Berth's over Tasch's. */
    Optional<Value> get(String name) {
        known.add(name);
        return fromEnvironment(name).or(() -> fromFile(name));
    }

    Optional<Value> get(String name, String alias) {
        known.add(name);
        known.add(alias);
        if (fromFile(name).isPresent()) {
            fromFile(alias).ifPresent(second -> {
                throw second.refuse("this is another name for " + keyPrefix + name + ". Remove one of the two.");
            });
        }
        return fromEnvironment(name)
                .or(() -> fromEnvironment(alias))
                .or(() -> fromFile(name))
                .or(() -> fromFile(alias));
    }

    Section section(String name) {
        return adopt(new Section(
                keyPrefix + name + ".", get(name).map(Value::entries).orElse(Map.of()), env));
    }

    /** A section for which a single value may stand, as the value of {@code mainKey}. */
    Section sectionOrShorthand(String name, String mainKey) {
        Map<String, Value> inner = get(name)
                .map(value -> value.content() instanceof Value.Mapping ? value.entries() : Map.of(mainKey, value))
                .orElse(Map.of());
        return adopt(new Section(keyPrefix + name + ".", inner, env));
    }

    /** A mapping inside a list, which no variable can name. */
    Section item(Value item) {
        return adopt(new Section(item.key() + ".", item.entries(), Map.of()));
    }

    /** A mapping whose keys the user chooses. A variable replaces the key that it spells, or adds it in lower case. */
    Map<String, Value> openMapping(String name) {
        Map<String, Value> merged =
                new LinkedHashMap<>(get(name).map(Value::entries).orElse(Map.of()));
        String prefix = variableFor(keyPrefix + name + ".");
        new TreeMap<>(env).forEach((variable, text) -> {
            if (variable.startsWith(prefix) && !text.isBlank()) {
                String entry = merged.keySet().stream()
                        .filter(key -> variableFor(keyPrefix + name + "." + key).equals(variable))
                        .findFirst()
                        .orElse(variable.substring(prefix.length()).toLowerCase(Locale.ROOT));
                merged.put(entry, YamlReader.readVariable(keyPrefix + name + "." + entry, variable, text));
            }
        });
        return merged;
    }

    /** A sentence for each key, here or below, that nobody has asked for. */
    List<String> unknownKeys() {
        List<String> warnings = new ArrayList<>();
        entries.forEach((name, value) -> {
            if (!known.contains(name)) {
                warnings.add(value.origin() + ": the unknown key " + Quoting.quote(value.key()) + " is ignored."
                        + hintFor(name));
            }
        });
        children.forEach(child -> warnings.addAll(child.unknownKeys()));
        return warnings;
    }

    private String hintFor(String name) {
        for (Section child : children) {
            // Lost indentation, or a dotted name copied from the manual.
            String inner = name.startsWith(child.keyPrefix) ? name.substring(child.keyPrefix.length()) : name;
            if (child.known.contains(inner)) {
                return " Did you mean '" + inner + "' indented under '" + child.keyPrefix.replaceFirst("\\.$", ":'?");
            }
        }
        return Spelling.nearest(name, known)
                .map(nearest -> " Did you mean '" + keyPrefix + nearest + "'?")
                .orElse("");
    }

    private Section adopt(Section child) {
        children.add(child);
        return child;
    }

    private Optional<Value> fromFile(String name) {
        return Optional.ofNullable(entries.get(name)).filter(value -> !value.isBlank());
    }

    private Optional<Value> fromEnvironment(String name) {
        String key = keyPrefix + name;
        return fromVariable(key, variableFor(key))
                .or(() -> TaschSettings.variableFor(key).flatMap(variable -> fromVariable(key, variable)));
    }

    private Optional<Value> fromVariable(String key, String variable) {
        return Optional.ofNullable(env.get(variable))
                .filter(text -> !text.isBlank())
                .map(text -> YamlReader.readVariable(key, variable, text));
    }

    private static String variableFor(String key) {
        return "BERTH_" + key.replace('.', '_').replace('-', '_').toUpperCase(Locale.ROOT);
    }
}
