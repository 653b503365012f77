package io.berth.batch.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A script's bytes as a Unix interpreter needs them, however an editor saved the file. */
public final class ScriptText {
    private static final Pattern UTF_8_MARKS = Pattern.compile("^(?:\u00ef\u00bb\u00bf)++");
    private static final Pattern LOGIN_OPTION = Pattern.compile("(?<!\\S)(-\\w*l|--login)");

    /** As ISO 8859-1, which maps every byte to itself. */
    private final String text;

    private ScriptText(String text) {
        this.text = text;
    }

    /** Drops a byte order mark, turns UTF-16 into UTF-8, and makes every line end a line feed. */
    public static ScriptText of(ByteString stored) {
        String text = stored.toString(ISO_8859_1);
        if (text.startsWith("\u00ff\u00fe") || text.startsWith("\u00fe\u00ff")) {
            text = ByteString.copyFromUtf8(stored.toString(UTF_16)).toString(ISO_8859_1);
        }
        text = UTF_8_MARKS.matcher(text).replaceFirst("");
        // Beside line feeds, a carriage return within a line is part of its command.
        return new ScriptText(
                text.contains("\n") ? text.replaceAll("(?<!\r)\r++(\n|\\z)", "$1") : text.replace('\r', '\n'));
    }

    public ByteString bytes() {
        return ByteString.copyFrom(text, ISO_8859_1);
    }

    /** The program of the {@code #!} line and its argument, which as in Linux is one word whatever it holds. Empty if there is no such line. */
    public List<String> interpreter() {
        String first = lines().stream()
                .map(Line::stripped)
                .filter(line -> !line.isEmpty())
                .findFirst()
                .orElse("");
        String command = first.startsWith("#!") ? Blanks.strip(first.substring(2)) : "";
        return command.isEmpty() ? List.of() : List.of(command.split("[\\s\\h]+", 2));
    }

    /** Whether it runs in a login shell, or reads the system's profile itself. */
    public boolean readsLoginProfile() {
        return text.contains("/etc/profile") || interpreter().stream().skip(1).anyMatch(LOGIN_OPTION.asPredicate());
    }

    List<Line> lines() {
        List<Line> lines = new ArrayList<>();
        for (String line : text.split("\n", -1)) {
            lines.add(new Line(lines.size() + 1, ByteString.copyFrom(line, ISO_8859_1)));
        }
        return lines;
    }

    /** Numbered from 1, and without its end. */
    record Line(int number, ByteString bytes) {
        String text() {
            return bytes.toStringUtf8();
        }

        String stripped() {
            return Blanks.strip(text());
        }

        boolean isCommentOrBlank() {
            String text = stripped();
            return text.isEmpty() || text.startsWith("#");
        }
    }
}
