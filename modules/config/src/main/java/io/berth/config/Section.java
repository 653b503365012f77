package io.berth.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One level of the configuration, with the environment laid over it. A key becomes known, and is listed, by being
 * read, so whatever is left once all have been read is unknown. Used by one thread, for one load.
 */
final class Section {
    private static final int MOST_WARNINGS = 50;

    /** As messages and variables spell it. */
    private final String keyPrefix;
    /** The same, with the number of each list entry on the way. */
    private final String listedPrefix;

    private final Map<String, Value> entries = new LinkedHashMap<>();
    private final Map<String, String> env;
    private final Set<String> known = new LinkedHashSet<>();
    private final List<Reading<?>> readings = new ArrayList<>();
    private final List<Section> children = new ArrayList<>();
    private final Map<String, Integer> itemCounts = new HashMap<>();

    private Section(String keyPrefix, String listedPrefix, Map<String, Value> written, Map<String, String> env) {
        this.keyPrefix = keyPrefix;
        this.listedPrefix = listedPrefix;
        this.env = env;
        written.forEach((name, value) -> value.putOnce(entries, name.toLowerCase(Locale.ROOT)));
    }

    static Section root(Map<String, Value> entries, Map<String, String> env) {
        return new Section("", "", entries, env);
    }

    <T> Reading<T> get(String name, Function<Value, T> reader) {
        known.add(name);
        return list(new Reading<>(List.of(name), written(name), reader));
    }

    <T> Reading<T> get(String name, String alias, Function<Value, T> reader) {
        known.add(name);
        known.add(alias);
        if (fromFile(name).isPresent()) {
            fromFile(alias).ifPresent(second -> {
                throw second.refuse("this is another name for " + keyPrefix + name + ". Remove one of the two.");
            });
        }
        Optional<Value> written = fromEnvironment(name)
                .or(() -> fromEnvironment(alias))
                .or(() -> fromFile(name))
                .or(() -> fromFile(alias));
        return list(new Reading<>(List.of(name, alias), written, reader));
    }

    /**
     * A look that does not count as reading it. Empty if it is absent or blank. Any variable wins over the file, and
     * Berth's over Tasch's.
     */
    Optional<Value> written(String name) {
        return fromEnvironment(name).or(() -> fromFile(name));
    }

    Section section(String name) {
        return child(name, Value::entries);
    }

    /** A section for which a single value may stand, as the value of {@code mainKey}. */
    Section sectionOrShorthand(String name, String mainKey) {
        return child(name, value -> value.isMapping() ? value.entries() : Map.of(mainKey, value));
    }

    /** The next mapping in the list of that name. No variable can name what is inside it. */
    Section item(String name, Value item, String expected) {
        if (!item.isMapping()) {
            throw item.isNot(expected);
        }
        int index = itemCounts.merge(name, 1, Integer::sum) - 1;
        return adopt(
                new Section(keyPrefix + name + ".", listedPrefix + name + "." + index + ".", item.entries(), Map.of()));
    }

    /** A mapping whose keys the user chooses. A variable replaces the key that it spells, or adds it in lower case. */
    <T> Map<String, T> openMapping(String name, BiFunction<String, Value, T> reader) {
        known.add(name);
        Map<String, Value> merged =
                new LinkedHashMap<>(written(name).map(Value::entries).orElse(Map.of()));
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
        if (merged.isEmpty()) {
            get(name, Value::entries).shownAs(none -> "");
        }
        Map<String, T> values = new TreeMap<>();
        merged.forEach((entry, value) -> {
            Reading<T> reading =
                    new Reading<>(List.of(name + "." + entry), Optional.of(value), each -> reader.apply(entry, each));
            values.put(entry, list(reading).orNone().orElseThrow());
        });
        return Collections.unmodifiableMap(values);
    }

    /** All that has been read, here or below: by the key's first word, and then in the order of reading. */
    List<Setting> settings() {
        return withAllBelow()
                .flatMap(section -> section.readings.stream().map(reading -> reading.toSetting(section.listedPrefix)))
                .sorted(Comparator.comparing(setting -> setting.key().split("\\.", 2)[0]))
                .toList();
    }

    /** A sentence for each key, here or below, that nobody has read. */
    List<String> unknownKeys() {
        List<Map.Entry<Section, String>> unknown = withAllBelow()
                .flatMap(section -> section.entries.keySet().stream()
                        .filter(name -> !section.known.contains(name))
                        .map(name -> Map.entry(section, name)))
                .toList();
        List<String> warnings = new ArrayList<>();
        unknown.stream()
                .limit(MOST_WARNINGS)
                .forEach(key -> warnings.add(key.getKey().warningOf(key.getValue())));
        if (unknown.size() > MOST_WARNINGS) {
            warnings.add(unknown.size() + " keys in all are unknown. Check that this is Berth's configuration.");
        }
        return warnings;
    }

    private Stream<Section> withAllBelow() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(Section::withAllBelow));
    }

    private String warningOf(String name) {
        Value value = Objects.requireNonNull(entries.get(name));
        return value.origin() + ": the unknown key " + Quoting.quote(value.key()) + " is ignored." + hintFor(name);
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

    private <T> Reading<T> list(Reading<T> reading) {
        readings.add(reading);
        return reading;
    }

    private Section child(String name, Function<Value, Map<String, Value>> entriesOf) {
        known.add(name);
        Map<String, Value> inner = written(name).map(entriesOf).orElse(Map.of());
        return adopt(new Section(keyPrefix + name + ".", listedPrefix + name + ".", inner, env));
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
