package io.berth.batch.script;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What there is to say about one file, each remark with its line. */
final class Remarks {
    private static final int MOST_WARNINGS = 50;

    private final String file;
    private final Set<String> warnings = new LinkedHashSet<>();

    Remarks(String file) {
        this.file = file;
    }

    void warn(int line, String clause) {
        if (warnings.size() < MOST_WARNINGS) {
            warnings.add(file + ":" + line + ": " + clause);
        } else if (warnings.size() == MOST_WARNINGS) {
            warnings.add(file + ":" + line + ": there are more warnings from here on");
        }
    }

    void ignore(Directive directive, String why) {
        warn(directive.line(), directive + " is ignored: " + why);
    }

    BerthException refusal(int line, String sentence) {
        return new BerthException(ErrorCode.BAD_REQUEST, file + ":" + line + ": " + sentence);
    }

    BerthException refusal(Directive directive, String sentence) {
        return refusal(directive.line(), directive + " cannot be honoured: " + sentence);
    }

    BerthException refusalOfFile(String predicate) {
        return new BerthException(ErrorCode.BAD_REQUEST, "the script '" + file + "' " + predicate);
    }

    /** Gives the complaint of a value's parser its place. */
    void reading(Directive directive, Runnable step) {
        try {
            step.run();
        } catch (IllegalArgumentException bad) {
            throw refusal(
                    directive.line(),
                    directive + ": " + String.valueOf(bad.getMessage()).replaceFirst("\\.?$", "."));
        }
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }
}
