package io.berth.runner.os;

import io.berth.api.Exits;
import io.berth.api.Text;
import io.berth.api.records.Exit;

/** Why an attempt could not start, as a clause in lower case, and whose fault that is. */
public final class StartException extends Exception {
    private static final long serialVersionUID = 1L;
    private static final int MAX_QUOTED_CHARACTERS = 500;

    private final Exit.Kind kind;
    private final String detail;

    private StartException(Exit.Kind kind, String detail) {
        super(detail, null, false, false);
        this.kind = kind;
        this.detail = detail;
    }

    public static StartException ofJob(String detail) {
        return new StartException(Exit.Kind.START_FAILED, detail);
    }

    public static StartException ofNode(String detail) {
        return new StartException(Exit.Kind.NOT_STARTED, detail);
    }

    public Exit exit() {
        return Exits.withoutStatus(kind, detail);
    }

    /** For a message: bounded, and with no character that a terminal would obey. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("'");
        Text.abbreviate(text, MAX_QUOTED_CHARACTERS)
                .codePoints()
                .forEach(character -> quoted.append(
                        Character.isISOControl(character)
                                ? String.format("\\x%02x", character)
                                : Character.toString(character)));
        return quoted.append("'").toString();
    }
}
