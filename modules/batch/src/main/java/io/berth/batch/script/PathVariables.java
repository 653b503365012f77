package io.berth.batch.script;

import com.google.protobuf.ByteString;
import io.berth.api.Text;
import io.berth.api.v1.CallerContext;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in {@code ~} and the submitter's variables in a directive's path. Left as they are, they would become the names of folders. */
final class PathVariables {
    private static final Pattern REFERENCE = Pattern.compile("^~(?=/|$)|\\$[A-Za-z_]\\w*|\\$\\{[A-Za-z_]\\w*}");

    private final CallerContext caller;
    private final Remarks remarks;

    PathVariables(CallerContext caller, Remarks remarks) {
        this.caller = caller;
        this.remarks = remarks;
    }

    String inPath(int line, String path) {
        return fill(line, path, value -> value);
    }

    /** For {@link OutputPatterns}, where a value's percent signs must mean nothing. */
    String inPattern(int line, String pattern) {
        return fill(line, pattern, value -> value.replace("%", "%%"));
    }

    private String fill(int line, String path, UnaryOperator<String> escape) {
        return REFERENCE.matcher(path).replaceAll(reference -> {
            String name =
                    reference.group().equals("~") ? "HOME" : reference.group().replaceAll("\\W", "");
            Optional<String> value = valueOf(name);
            if (value.isEmpty()) {
                remarks.warn(
                        line,
                        Text.abbreviate(reference.group(), 40)
                                + " stays as it is written: a path can hold only the variables that are set at submission");
            }
            return Matcher.quoteReplacement(value.map(escape).orElse(reference.group()));
        });
    }

    /** A request from the API may have no environment, and then its home is the job's directory. */
    private Optional<String> valueOf(String name) {
        return caller.getEnvironmentList().stream()
                .map(ByteString::toStringUtf8)
                .filter(variable -> variable.startsWith(name + "=") && !BatchVariables.describesJob(name))
                .map(variable -> variable.substring(name.length() + 1))
                .filter(value -> !value.isEmpty())
                .findFirst()
                .or(() -> name.equals("HOME") ? Optional.of(".") : Optional.empty());
    }
}
