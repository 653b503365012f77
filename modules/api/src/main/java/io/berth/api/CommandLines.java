package io.berth.api;

import com.google.protobuf.ByteString;
import io.berth.api.records.JobSpec;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** A job's command as one line that could be pasted into a shell. For display only: jobs run from their argv. */
public final class CommandLines {
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\p{L}\\p{N}_@%+=:,./-]+");

    private CommandLines() {}

    public static String display(JobSpec spec) {
        if (spec.getShell()) {
            return spec.getArgv(0).toStringUtf8();
        }
        StringJoiner line = new StringJoiner(" ");
        for (ByteString word : spec.getArgvList()) {
            line.add(quote(word.toStringUtf8()));
        }
        return line.toString();
    }

    /** As one word for a POSIX shell, in quotes only if it needs them. */
    public static String quote(String word) {
        return NEEDS_NO_QUOTES.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
