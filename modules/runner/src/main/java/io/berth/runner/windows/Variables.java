package io.berth.runner.windows;

import com.google.protobuf.ByteString;
import io.berth.runner.os.StartException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A job's environment. Names are alike in any case, as Windows has it, and the last value given counts. */
final class Variables {
    /** Windows wants them in this order. */
    private final Map<String, String> byUpperCaseName = new TreeMap<>();

    Variables(List<ByteString> assignments) throws StartException {
        for (ByteString bytes : assignments) {
            String assignment = Unicode.decode(bytes, "the environment");
            int equals = assignment.indexOf('=', 1);
            if (equals > 0) {
                set(assignment.substring(0, equals), assignment.substring(equals + 1));
            }
        }
    }

    Optional<String> get(String name) {
        return Optional.ofNullable(byUpperCaseName.get(name.toUpperCase(Locale.ROOT)))
                .map(assignment -> assignment.substring(assignment.indexOf('=', 1) + 1));
    }

    void set(String name, String value) {
        byUpperCaseName.put(name.toUpperCase(Locale.ROOT), name + "=" + value);
    }

    /** As CreateProcess takes it. */
    char[] block() {
        return (String.join("\0", byUpperCaseName.values()) + "\0\0").toCharArray();
    }
}
