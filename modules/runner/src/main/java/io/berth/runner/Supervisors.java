package io.berth.runner;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.runner.logs.LogFiles;
import java.nio.file.Path;

/** Where a daemon gets its {@link Supervisor}. */
public final class Supervisors {
    private Supervisors() {}

    @SuppressWarnings("DoNotCallSuggester")
    public static Supervisor connect(Path directory, LogFiles logs, Supervisor.Listener listener) {
        throw new BerthException(ErrorCode.UNAVAILABLE, "This system cannot run jobs.");
    }
}
