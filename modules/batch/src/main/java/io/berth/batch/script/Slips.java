package io.berth.batch.script;

import io.berth.api.Text;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Warns of lines that look as if they did one thing, and do another. Berth reads them as Slurm, PBS and the shell would. */
final class Slips {
    private static final Pattern LIKE_A_DIRECTIVE =
            Pattern.compile("(?i)#\\h*+(BERTH|SBATCH|PBS)[\\h:]++\\p{Pd}{1,2}\\w");
    private static final Pattern CURLY_QUOTE = Pattern.compile("[\\h=][\u2018\u201c\u201e]");
    private static final Pattern SPACE_AFTER_BACKSLASH = Pattern.compile("\\h\\\\\\h++$");

    private Slips() {}

    static void warnOf(List<ScriptText.Line> lines, Remarks remarks) {
        for (ScriptText.Line line : lines) {
            if (line.isCommentOrBlank()) {
                inComment(line, remarks);
            } else if (SPACE_AFTER_BACKSLASH.matcher(line.text()).find()) {
                remarks.warn(
                        line.number(), "a space follows the last backslash, so the next line is a command of its own");
            }
        }
    }

    private static void inComment(ScriptText.Line line, Remarks remarks) {
        String text = line.stripped();
        if (text.contains("\r")) {
            remarks.warn(
                    line.number(),
                    "a carriage return with no line feed ends no line here, so what follows it is part of the comment. Save the file with one kind of line end");
        }
        Matcher start = LIKE_A_DIRECTIVE.matcher(text);
        if (!start.lookingAt()) {
            return;
        }
        if (!Header.isDirective(line)) {
            String prefix = "#" + start.group(1).toUpperCase(Locale.ROOT);
            remarks.warn(
                    line.number(),
                    Text.abbreviate(text, 80) + " is ignored: "
                            + (text.startsWith(prefix + " ")
                                    ? "an invisible character comes before it"
                                    : "a directive begins with exactly '" + prefix
                                            + " ', and one that is switched off with ##"));
        } else if (CURLY_QUOTE.matcher(text).find()) {
            remarks.warn(line.number(), "curly quotes are part of the value. Use straight ones");
        }
    }
}
