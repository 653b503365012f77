package io.berth.config;

import java.util.Arrays;
import java.util.Locale;

/** A way to start processes on machines that Berth does not run on. */
public enum BatchKind {
    SLURM,
    /** PBS Pro and OpenPBS. */
    PBS,
    TORQUE,
    SSH;

    static BatchKind read(Value value, BatchKind... allowed) {
        String[] names = Arrays.stream(allowed).map(BatchKind::toString).toArray(String[]::new);
        return valueOf(value.oneOf(names).toUpperCase(Locale.ROOT));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
