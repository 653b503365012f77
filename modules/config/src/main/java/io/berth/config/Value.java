package io.berth.config;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What was written for one setting, and where. Each conversion either succeeds or throws a {@link ConfigException}
 * that names the place, the setting and what was expected.
 *
 * @param key the setting's dotted name
 */
record Value(String key, Origin origin, Content content) {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\d{1,18}");

    sealed interface Content {}

    /** Empty where nothing was written. YAML's own types are ignored, so that {@code 010} and {@code no} stay text. */
    record Scalar(String text) implements Content {}

    record Sequence(List<Value> items) implements Content {}

    record Mapping(Map<String, Value> entries) implements Content {}

    boolean isBlank() {
        return content instanceof Scalar scalar && scalar.text().isEmpty();
    }

    boolean isList() {
        return content instanceof Sequence;
    }

    boolean isMapping() {
        return content instanceof Mapping;
    }

    String text() {
        return text("a single value");
    }

    String text(String expected) {
        if (!(content instanceof Scalar scalar)) {
            throw isNot(expected);
        }
        if (scalar.text().contains("\uFFFD")) {
            throw refuse(Quoting.quote(scalar.text()) + " has bytes that are not UTF-8. Save it as UTF-8.");
        }
        if (scalar.text().contains("\0")) {
            throw refuse("it has a NUL character, which no setting can hold. Remove the \\0.");
        }
        return scalar.text();
    }

    String matching(Pattern form, String expected) {
        return matching(form.asMatchPredicate(), expected);
    }

    String matching(Predicate<String> form, String expected) {
        String text = text(expected);
        if (!form.test(text)) {
            throw isNot(expected);
        }
        return text;
    }

    int wholeNumber() {
        return wholeNumber(Integer.MAX_VALUE);
    }

    int wholeNumber(int max) {
        return wholeNumber(max, "a whole number from 0 to " + max);
    }

    int wholeNumber(int max, String expected) {
        long number = Long.parseLong(matching(WHOLE_NUMBER, expected));
        if (number > max) {
            throw isNot(expected);
        }
        return (int) number;
    }

    int positiveNumber(int max) {
        String expected = "a whole number from 1 to " + max;
        int number = wholeNumber(max, expected);
        if (number == 0) {
            throw isNot(expected);
        }
        return number;
    }

    /** The choice that was written, in any letter case. */
    String oneOf(String... choices) {
        String expected = "one of " + String.join(", ", choices);
        String text = text(expected);
        for (String choice : choices) {
            if (choice.equalsIgnoreCase(text)) {
                return choice;
            }
        }
        throw isNot(expected);
    }

    boolean flag() {
        return List.of("true", "yes", "on", "1").contains(oneOf("true", "false", "yes", "no", "on", "off", "1", "0"));
    }

    Duration duration() {
        return parsed("a duration such as 90s", Durations::parse);
    }

    Duration positiveDuration() {
        Duration duration = duration();
        if (duration.isZero()) {
            throw isNot("a duration above 0");
        }
        return duration;
    }

    long mebibytes() {
        return parsed("a size such as 8G", Sizes::parseMebibytes);
    }

    long positiveMebibytes() {
        long mebibytes = mebibytes();
        if (mebibytes == 0) {
            throw isNot("a size above 0");
        }
        return mebibytes;
    }

    /** A single value counts as a list of one. */
    List<Value> items() {
        return content instanceof Sequence sequence ? sequence.items() : List.of(this);
    }

    <T> List<T> each(Function<Value, T> reader) {
        return items().stream().map(reader).toList();
    }

    /** Likewise, with each item also split at its commas. */
    List<Value> itemsBetweenCommas(String expected) {
        return items().stream()
                .flatMap(item -> Stream.of(item.text(expected).split(",", -1))
                        .map(part -> new Value(key, item.origin, new Scalar(part.strip()))))
                .toList();
    }

    Map<String, Value> entries() {
        if (content instanceof Mapping mapping) {
            return mapping.entries();
        }
        if (isBlank()) {
            return Map.of();
        }
        throw isNot("'key: value' pairs, with a space after each colon");
    }

    /** Equal for two values that say the same, wherever they were written. */
    Object withoutOrigins() {
        if (isMapping()) {
            return entries().entrySet().stream()
                    .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().withoutOrigins()));
        }
        return isList() ? each(Value::withoutOrigins) : content;
    }

    /** Adds it to the entries of a mapping, unless that name is taken. */
    void putOnce(Map<String, Value> entries, String name) {
        Value earlier = entries.putIfAbsent(name, this);
        if (earlier != null) {
            throw new ConfigException(origin + ": " + Quoting.quote(key) + " is already set (" + earlier.origin
                    + "). Remove one of the two.");
        }
    }

    ConfigException isNot(String expected) {
        String found = content instanceof Scalar scalar
                ? Quoting.quote(scalar.text())
                : content instanceof Sequence ? "a list" : "'key: value' pairs";
        return refuse("expected " + expected + ", but found " + found + ".");
    }

    ConfigException refuse(String sentence) {
        return new ConfigException(origin + ": " + (key.isEmpty() ? "" : key + ": ") + sentence);
    }

    private <T> T parsed(String expected, Function<String, T> parser) {
        try {
            return parser.apply(text(expected));
        } catch (IllegalArgumentException e) {
            throw refuse(String.valueOf(e.getMessage()));
        }
    }
}
