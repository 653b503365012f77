package io.berth.batch.script;

import io.berth.config.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Splits words into options as {@code getopt_long} does, which is how sbatch, srun and qsub read theirs. Long ones may be in any letter case. */
public final class Options {
    /** The name is the first in the table, or as it was written if the table lacks it. A flag's value is empty. */
    public record Option(String name, String value, String written) {}

    /** {@code rest} begins at the first word that is no option. */
    public record Parsed(List<Option> options, List<String> rest) {}

    private record Known(String name, boolean needsValue, boolean allowsValue) {}

    private final Map<String, Known> bySpelling = new TreeMap<>();

    /** The table has a word for each option: its spellings with | between, and then = if it needs a value or ? if one may be attached. */
    public Options(String table) {
        for (String entry : table.strip().split("\\s+", -1)) {
            String[] spellings = entry.replaceFirst("[=?]$", "").split("\\|", -1);
            Known known = new Known(spellings[0], entry.endsWith("="), entry.endsWith("=") || entry.endsWith("?"));
            for (String spelling : spellings) {
                bySpelling.put((spelling.length() == 1 ? "-" : "--") + spelling, known);
            }
        }
    }

    /** Throws an {@link IllegalArgumentException} if an option lacks its value, or has one that it does not take. */
    public Parsed parse(List<String> words) {
        Deque<String> left = new ArrayDeque<>(words);
        List<Option> options = new ArrayList<>();
        while (!left.isEmpty()
                && left.getFirst().startsWith("-")
                && left.getFirst().length() > 1) {
            String word = left.removeFirst();
            if (word.equals("--")) {
                break;
            }
            options.add(word.startsWith("--") ? longOption(word, left) : shortOption(word, left));
        }
        return new Parsed(options, List.copyOf(left));
    }

    /** A sentence that offers the option which was probably meant, or nothing. */
    public String suggestion(Option unknown) {
        return Spelling.nearest(
                        unknown.name(),
                        bySpelling.keySet().stream()
                                .filter(known -> known.length() > 2)
                                .toList())
                .map(near -> " Did you mean " + near + "?")
                .orElse("");
    }

    private Option longOption(String word, Deque<String> left) {
        String[] parts = word.split("=", 2);
        String spelling = parts[0].toLowerCase(Locale.ROOT);
        Known known = bySpelling.containsKey(spelling) ? bySpelling.get(spelling) : abbreviated(spelling);
        if (known == null) {
            return unknown(parts[0], word, left);
        }
        if (parts.length == 1) {
            return withNextWord(known, word, left);
        }
        if (!known.allowsValue()) {
            throw new IllegalArgumentException(parts[0] + " takes no value: write it alone, or leave it out");
        }
        return new Option(known.name(), parts[1], word);
    }

    private @Nullable Known abbreviated(String start) {
        List<Known> candidates = bySpelling.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(start))
                .map(Map.Entry::getValue)
                .distinct()
                .toList();
        if (candidates.size() > 1) {
            throw new IllegalArgumentException(start + " could be any of "
                    + candidates.stream().map(known -> "--" + known.name()).collect(Collectors.joining(", ")));
        }
        return candidates.isEmpty() ? null : candidates.get(0);
    }

    private Option shortOption(String word, Deque<String> left) {
        String spelling = word.substring(0, 2);
        String attached = word.substring(2);
        Known known = bySpelling.get(spelling);
        if (known == null) {
            return unknown(spelling, word, left);
        }
        if (attached.isEmpty()) {
            return withNextWord(known, word, left);
        }
        if (known.allowsValue()) {
            return new Option(known.name(), attached, word);
        }
        left.addFirst("-" + attached);
        return new Option(known.name(), "", spelling);
    }

    private static Option withNextWord(Known known, String word, Deque<String> left) {
        if (!known.needsValue()) {
            return new Option(known.name(), "", word);
        }
        if (left.isEmpty()) {
            throw new IllegalArgumentException(word + " needs a value");
        }
        String value = left.removeFirst();
        return new Option(known.name(), value, word + " " + value);
    }

    /** A plain word after it is taken for its value. */
    private static Option unknown(String spelling, String word, Deque<String> left) {
        boolean valueFollows =
                word.equals(spelling) && !left.isEmpty() && !left.getFirst().startsWith("-");
        return new Option(spelling, "", valueFollows ? word + " " + left.removeFirst() : word);
    }
}
