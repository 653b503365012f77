package io.berth.batch;

import java.util.Locale;

/** Writes text for a POSIX shell. */
final class Shell {
    private Shell() {}

    /** One word that means exactly this text. */
    static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    /** A command that prints exactly these bytes. It is built into the shell, so no process list shows them. */
    static String print(byte[] bytes) {
        StringBuilder command = new StringBuilder("printf '");
        for (byte value : bytes) {
            command.append(String.format(Locale.ROOT, "\\%03o", value & 0xff));
        }
        return command.append('\'').toString();
    }
}
