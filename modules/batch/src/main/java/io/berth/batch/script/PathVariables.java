package io.berth.batch.script;

import com.google.protobuf.ByteString;
import io.berth.api.Limits;
import io.berth.api.Text;
import io.berth.api.v1.CallerContext;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code ~} and the submitter's variables in a directive's path. Left as they are, they would become the names of folders. */
final class PathVariables {
    private static final Pattern REFERENCE = Pattern.compile("^~(?=/|$)|\\$[A-Za-z_]\\w*|\\$\\{[A-Za-z_]\\w*}");

    private final Map<String, String> variables = new HashMap<>();
    private final Remarks remarks;

    PathVariables(CallerContext caller, Remarks remarks) {
        this.remarks = remarks;
        for (ByteString variable : caller.getEnvironmentList()) {
            String[] pair = variable.toStringUtf8().split("=", 2);
            if (pair.length == 2 && !pair[1].isEmpty() && !BatchVariables.describesJob(pair[0])) {
                variables.putIfAbsent(pair[0], pair[1]);
            }
        }
        // A request from the API may have no environment, and then its home is the job's directory.
        variables.putIfAbsent("HOME", ".");
    }

    String inPath(int line, String path) {
        return fill(line, path, value -> value);
    }

    /** For {@link OutputPatterns}, where a value's percent signs must mean nothing. */
    String inPattern(int line, String pattern) {
        return fill(line, pattern, value -> value.replace("%", "%%"));
    }

    private String fill(int line, String path, UnaryOperator<String> escape) {
        StringBuilder filled = new StringBuilder();
        Matcher reference = REFERENCE.matcher(path);
        while (filled.length() <= Limits.PATH_CHARACTERS && reference.find()) {
            String written = reference.group();
            String value = variables.get(written.equals("~") ? "HOME" : written.replaceAll("\\W", ""));
            if (value == null) {
                remarks.warn(
                        line,
                        Text.abbreviate(written, 40)
                                + " stays as it is written: a path can hold only the variables that are set at submission");
            }
            reference.appendReplacement(
                    filled, Matcher.quoteReplacement(value == null ? written : escape.apply(value)));
        }
        if (reference.appendTail(filled).length() > Limits.PATH_CHARACTERS) {
            throw remarks.refusal(line, "the path is longer than " + Limits.PATH_CHARACTERS + " characters.");
        }
        return filled.toString();
    }
}
