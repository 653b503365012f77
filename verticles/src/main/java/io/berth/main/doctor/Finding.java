package io.berth.main.doctor;

import java.util.List;
import java.util.Locale;

/**
 * One thing that a check saw.
 *
 * @param detail for a check that was skipped, why
 * @param fix with each command between backticks; empty if there is nothing to do
 */
record Finding(Level level, String detail, String fix) {
    enum Level {
        OK,
        WARNING,
        /** A node cannot start or do its work, or a secret lies open. */
        FAILED,
        SKIPPED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Finding ok(String detail) {
        return new Finding(Level.OK, detail, "");
    }

    static Finding warning(String detail, String fix) {
        return new Finding(Level.WARNING, detail, fix);
    }

    static Finding failed(String detail, String fix) {
        return new Finding(Level.FAILED, detail, fix);
    }

    static List<Finding> skipped(String reason) {
        return List.of(new Finding(Level.SKIPPED, reason, ""));
    }

    static List<Finding> orOk(List<Finding> findings, String otherwise) {
        return findings.isEmpty() ? List.of(ok(otherwise)) : findings;
    }
}
