package io.berth.batch;

import io.berth.api.Text;
import java.util.List;

/** Other programs' words, made short and harmless to a terminal. */
final class Excerpts {
    /** Of a log, how much is worth reading to find its last lines. */
    static final int TAIL_BYTES = 4096;

    private static final int LINE_CHARACTERS = 600;
    private static final int TAIL_LINES = 10;

    private Excerpts() {}

    static String line(String text) {
        return Text.abbreviate(text.replaceAll("[\\s\\p{Cc}]+", " ").strip(), LINE_CHARACTERS);
    }

    static String lastLines(String text) {
        List<String> lines =
                text.lines().map(Excerpts::line).filter(line -> !line.isEmpty()).toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
    }
}
