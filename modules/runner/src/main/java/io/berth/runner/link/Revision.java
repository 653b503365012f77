package io.berth.runner.link;

import io.berth.api.Exits;
import io.berth.api.records.Exit;
import io.berth.runner.wire.ProcessSpec;
import io.berth.runner.wire.Report;
import java.util.Optional;

/**
 * What a supervisor can do. One that outlives an upgrade ignores what it does not know of a launch, so the daemon lets it
 * go as soon as it has no job, and until then keeps job scripts from it.
 */
public final class Revision {
    /** Limits, job scripts and their outputs. */
    public static final int CURRENT = 1;

    private static final long RETRY_MILLIS = 30_000;

    private Revision() {}

    public static boolean isOutdated(Report ready) {
        return ready.getRevision() < CURRENT;
    }

    /** Why an outdated supervisor must not be given that launch. */
    public static Optional<Exit> objectionTo(ProcessSpec spec) {
        return spec.getFilesCount() == 0
                ? Optional.empty()
                : Optional.of(Exits.unsuitable(
                                "its supervisor is of a release that has no job scripts, and is replaced once its jobs have ended")
                        .toBuilder()
                        .setUnsuitableMs(RETRY_MILLIS)
                        .build());
    }
}
