package io.berth.verticles.worker;

import java.util.Set;

/** Finds out whose a process is that a GPU driver has named. It reads the process table, so it may block. */
interface ProcessOrigins {
    enum Kind {
        /** A job's, or one that only serves others. */
        HARMLESS,
        FOREIGN,
        /** It cannot be seen, or a job may have had it started by something else, such as a container engine. */
        UNSURE
    }

    /** The description is such as "ann's python", or empty. */
    record Origin(Kind kind, String description) {}

    /** The roots are the first processes of the attempts that run. */
    Origin of(long pid, Set<Long> roots);
}
