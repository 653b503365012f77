package io.berth.scheduling.requirement;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.cel.common.CelIssue;
import dev.cel.common.CelSourceLocation;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Text;
import io.berth.api.v1.Ad;
import io.berth.config.Spelling;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns CEL's complaints into sentences. */
final class Complaints {
    private static final Pattern UNKNOWN_FIELD = Pattern.compile("undefined field '(.*)'");

    private static final Pattern UNKNOWN_NAME = Pattern.compile("undeclared reference to '([^']*)'.*");

    private static final Pattern WRONG_TYPES =
            Pattern.compile("found no matching overload for '([^']*)' applied to '(.*?)' \\(candidates.*");

    private Complaints() {}

    static String explain(CelIssue issue) {
        String where = position(issue.getSourceLocation(), 0);
        Matcher field = UNKNOWN_FIELD.matcher(issue.getMessage());
        if (field.matches()) {
            String name = field.group(1);
            // CEL points at the dot.
            return "the ad has no field '" + name + "'" + position(issue.getSourceLocation(), 1) + ". "
                    + Spelling.nearest(name, fields())
                            .map(nearest -> "Did you mean '" + nearest + "'?")
                            .orElse("Its fields are " + String.join(", ", fields()) + ".");
        }
        Matcher reference = UNKNOWN_NAME.matcher(issue.getMessage());
        if (reference.matches()) {
            String name = reference.group(1);
            return "'" + name + "' is not a known name" + where + ". "
                    + Spelling.nearest(name, fields())
                            .map(nearest -> "Did you mean 'ad." + nearest + "'?")
                            .orElse("Fields start with 'ad.', and text needs quotes.");
        }
        Matcher types = WRONG_TYPES.matcher(issue.getMessage());
        if (types.matches()) {
            return "'" + types.group(1).replaceAll("[_@]", "") + "' does not apply to the types " + types.group(2)
                    + where + ". `berth nodes --json` shows what each field holds.";
        }
        // What the parser expected is a list of its grammar's tokens.
        String complaint = issue.getMessage().contains("'<EOF>' expecting")
                ? "it ends too early."
                : issue.getMessage().replaceFirst(" expecting \\{.*", "");
        return "the requirement is not valid CEL" + where + ": " + Text.abbreviate(complaint, 200);
    }

    private static String position(CelSourceLocation location, int shift) {
        if (location.getLine() < 1) {
            return "";
        }
        String line = location.getLine() > 1 ? "line " + location.getLine() + ", " : "";
        return " (" + line + "column " + (location.getColumn() + 1 + shift) + ")";
    }

    private static List<String> fields() {
        return Ad.getDescriptor().getFields().stream()
                .map(FieldDescriptor::getName)
                .toList();
    }

    static BerthException refusal(String sentence) {
        return new BerthException(ErrorCode.BAD_REQUIREMENT, sentence);
    }
}
