package io.berth.config;

/**
 * Where a setting's value comes from.
 *
 * @param name the file's or the variable's; empty for the other kinds
 * @param line from 1; 0 outside a file
 */
public record Origin(Kind kind, String name, int line) {
    static final Origin DEFAULT = new Origin(Kind.DEFAULT, "", 0);
    static final Origin DETECTED = new Origin(Kind.DETECTED, "", 0);

    public enum Kind {
        DEFAULT,
        DETECTED,
        FILE,
        VARIABLE
    }

    static Origin file(String name, int line) {
        return new Origin(Kind.FILE, name, line);
    }

    static Origin variable(String name) {
        return new Origin(Kind.VARIABLE, name, 0);
    }

    @Override
    public String toString() {
        return switch (kind) {
            case DEFAULT -> "default";
            case DETECTED -> "detected at start";
            case FILE -> name + ", line " + line;
            case VARIABLE -> name;
        };
    }
}
