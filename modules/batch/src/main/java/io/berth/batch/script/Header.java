package io.berth.batch.script;

import io.berth.api.Text;
import io.berth.api.v1.ScriptSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The directive lines of a script. As in Slurm and PBS, those after the first command do not count. */
final class Header {
    static final String BERTH = "#BERTH";
    static final String SLURM = "#SBATCH";
    static final String PBS = "#PBS";

    private static final Pattern DIRECTIVE =
            Pattern.compile("\\s*+(#BERTH|#SBATCH|#PBS)([\\s\\h\\u200b\\p{Pd}].*)", Pattern.DOTALL);

    // Far beyond any real script. They bound the work that one request can give a node.
    private static final int MOST_OPTIONS = 1000;
    private static final int LONGEST_LINE = 16 << 10;
    private static final int MOST_CHARACTERS = 4 * LONGEST_LINE;

    private record Found(int line, String prefix, String rest, String whyIgnored) {}

    private final List<Found> found = new ArrayList<>();
    private final Remarks remarks;

    Header(List<ScriptText.Line> lines, Remarks remarks) {
        this.remarks = remarks;
        int firstCommand = 0;
        for (ScriptText.Line line : lines) {
            Matcher parts = DIRECTIVE.matcher(line.text());
            if (parts.matches()) {
                boolean indented = parts.start(1) > 0 && parts.group(1).equals(SLURM);
                String whyIgnored = firstCommand > 0
                        ? "it comes after the first command, in line " + firstCommand
                        : indented ? "sbatch reads only those that begin their line" : "";
                found.add(new Found(line.number(), parts.group(1), parts.group(2), whyIgnored));
            } else if (firstCommand == 0 && !line.isCommentOrBlank()) {
                firstCommand = line.number();
            }
        }
    }

    static boolean isDirective(ScriptText.Line line) {
        return DIRECTIVE.matcher(line.text()).matches();
    }

    /** Lines that do not count tell the dialect only where no others do, since they may be those of a script that this one writes. */
    ScriptSettings.Dialect dialect() {
        List<Found> counted =
                found.stream().filter(line -> line.whyIgnored().isEmpty()).toList();
        List<String> prefixes = (counted.isEmpty() ? found : counted)
                .stream().map(Found::prefix).toList();
        if (prefixes.contains(SLURM)) {
            return ScriptSettings.Dialect.SLURM;
        }
        return prefixes.contains(PBS) ? ScriptSettings.Dialect.PBS : ScriptSettings.Dialect.PLAIN;
    }

    void warnOfIgnoredLines(ScriptSettings.Dialect dialect) {
        for (Found line : found) {
            String why = line.whyIgnored();
            if (dialect == ScriptSettings.Dialect.GORQUE && !line.prefix().equals(BERTH)) {
                why = "the file is in Gorque's format";
            } else if (why.isEmpty()
                    && dialect == ScriptSettings.Dialect.SLURM
                    && line.prefix().equals(PBS)) {
                why = "the script has #SBATCH lines, which are read instead";
            }
            if (!why.isEmpty()) {
                remarks.warn(
                        line.line(),
                        line.prefix() + " " + Text.abbreviate(line.rest().strip(), 80) + " is ignored: " + why);
            }
        }
    }

    List<Directive> directives(String prefix, Options options) {
        List<Directive> directives = new ArrayList<>();
        int characters = 0;
        for (Found line : found) {
            if (line.prefix().equals(prefix) && line.whyIgnored().isEmpty()) {
                try {
                    read(line, options).forEach(option -> directives.add(new Directive(line.line(), prefix, option)));
                } catch (IllegalArgumentException bad) {
                    throw remarks.refusal(
                            line.line(),
                            prefix + " " + Text.abbreviate(line.rest().strip(), 80) + ": " + bad.getMessage() + ".");
                }
                characters += line.rest().length();
                if (directives.size() > MOST_OPTIONS || characters > MOST_CHARACTERS) {
                    throw remarks.refusal(
                            line.line(),
                            "a script can have at most " + MOST_OPTIONS + " directives, of " + MOST_CHARACTERS
                                    + " characters in all.");
                }
            }
        }
        return directives;
    }

    private static List<Options.Option> read(Found line, Options options) {
        if (line.rest().length() > LONGEST_LINE) {
            throw new IllegalArgumentException("the line is longer than " + LONGEST_LINE + " characters");
        }
        List<String> words = words(line.rest(), line.prefix().equals(SLURM));
        words.forEach(Values::utf8);
        Options.Parsed parsed = options.parse(words);
        if (parsed.rest().isEmpty()) {
            return parsed.options();
        }
        String stray = parsed.rest().get(0);
        throw new IllegalArgumentException(
                stray.equals("hetjob") || stray.equals("packjob")
                        ? "every node of a job gets the same in Berth, so submit the parts as separate jobs"
                        : "'" + Text.abbreviate(stray, 40)
                                + "' is no option. Options begin with a plain hyphen, no space goes beside = or a comma, a value with spaces needs straight quotes, and a comment begins with #");
    }

    /** Quotes and backslashes work as in a shell, and nothing is expanded. For sbatch, a comment may begin in the middle of a word. */
    private static List<String> words(String text, boolean commentsWithinWords) {
        List<String> words = new ArrayList<>();
        StringBuilder word = null;
        char quote = 0;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (quote == 0 && next == '#' && (word == null || commentsWithinWords)) {
                break;
            }
            if (quote == 0 && Blanks.isBlank(next)) {
                end(word, words);
                word = null;
                continue;
            }
            word = word == null ? new StringBuilder() : word;
            if (next == '\\' && at + 1 < text.length() && isEscapable(text.charAt(at + 1), quote)) {
                word.append(text.charAt(++at));
            } else if (quote == 0 ? next == '"' || next == '\'' : next == quote) {
                quote = quote == 0 ? next : 0;
            } else {
                word.append(next);
            }
        }
        if (quote != 0) {
            throw new IllegalArgumentException("the quote " + quote + " is not closed");
        }
        end(word, words);
        return words;
    }

    private static boolean isEscapable(char character, char quote) {
        return quote == 0 || (quote == '"' && "\"\\$`".indexOf(character) >= 0);
    }

    private static void end(@Nullable StringBuilder word, List<String> words) {
        if (word != null) {
            words.add(word.toString());
        }
    }
}
