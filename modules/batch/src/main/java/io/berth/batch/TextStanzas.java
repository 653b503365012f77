package io.berth.batch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads {@code qstat -f} and plain {@code pbsnodes}: a heading, then indented lines of {@code key = value}. */
final class TextStanzas {
    private static final Pattern JOB_HEADING = Pattern.compile("Job Id:\\s*(\\S+)\\s*");
    private static final Pattern NODE_HEADING = Pattern.compile("(\\S+)\\s*");
    private static final Pattern ATTRIBUTE = Pattern.compile("(\\s+)([\\w.]+) = ?(.*)");

    /** Values grow by a line at a time, and a job's variables can take thousands. */
    private record Unfinished(String id, Map<String, StringBuilder> attributes) {
        Stanza finish() {
            return new Stanza(
                    id,
                    attributes.entrySet().stream()
                            .collect(Collectors.toMap(
                                    Map.Entry::getKey, entry -> entry.getValue().toString())));
        }
    }

    private final List<Unfinished> stanzas = new ArrayList<>();
    private Map<String, StringBuilder> attributes = new HashMap<>();
    private @Nullable String indent;
    private @Nullable StringBuilder lastValue;

    private TextStanzas() {}

    static Optional<List<Stanza>> parse(String text) {
        boolean jobs = text.lines().anyMatch(JOB_HEADING.asMatchPredicate());
        TextStanzas reader = new TextStanzas();
        text.lines().forEach(line -> reader.read(line, jobs ? JOB_HEADING : NODE_HEADING));
        List<Stanza> stanzas = reader.stanzas.stream()
                .filter(stanza -> !stanza.attributes().isEmpty())
                .map(Unfinished::finish)
                .toList();
        return stanzas.isEmpty() && !text.isBlank() ? Optional.empty() : Optional.of(stanzas);
    }

    private void read(String line, Pattern headings) {
        Matcher heading = headings.matcher(line);
        Matcher attribute = ATTRIBUTE.matcher(line);
        if (heading.matches()) {
            attributes = new HashMap<>();
            indent = null;
            lastValue = null;
            stanzas.add(new Unfinished(heading.group(1), attributes));
        } else if (attribute.matches() && (indent == null || indent.equals(attribute.group(1)))) {
            // PBS indents with spaces and wraps long values onto a tab, but Slurm's imitation indents with a tab.
            indent = attribute.group(1);
            // The first counts: a job's variables come later, and may hold lines that look like attributes.
            StringBuilder value = new StringBuilder(attribute.group(3));
            lastValue = attributes.putIfAbsent(attribute.group(2), value) == null ? value : null;
        } else if (lastValue != null && line.startsWith("\t")) {
            lastValue.append(line, 1, line.length());
        }
    }
}
