package io.berth.runner.linux;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A process that may belong to an attempt. Its environment is read only if asked for, and then remembered. */
final class Candidate {
    /** A process that is stuck in its exit must not hold up other attempts for ever. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final ProcessStat stat;
    private final long seenAt = System.nanoTime();
    private @Nullable String mark;

    Candidate(ProcessStat stat) {
        this.stat = stat;
    }

    static List<Candidate> everyProcess() {
        return ProcFs.everyProcess().stream().map(Candidate::new).toList();
    }

    /** As it was when first seen. */
    ProcessStat stat() {
        return stat;
    }

    boolean hasMark(String wanted) {
        if (mark == null) {
            mark = ProcFs.mark(stat.pid()).orElse(System.nanoTime() - seenAt > PATIENCE_NANOS ? "" : null);
        }
        return wanted.equals(mark);
    }

    /** Whether {@link #hasMark} has yet to get an answer. */
    boolean isUnread() {
        return mark == null;
    }
}
