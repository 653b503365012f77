package io.berth.runner;

import io.berth.runner.logs.LogFiles;
import java.nio.file.Path;

/** Where a daemon gets its {@link Supervisor}. */
public final class Supervisors {
    private Supervisors() {}

    /**
     * Returns at once. Until it is closed, the result keeps a link to the supervisor that serves the directory, and
     * starts one whenever there is none.
     *
     * @param cgroups whether attempts may get cgroups of their own
     * @throws io.berth.api.BerthException if Berth cannot run jobs on this operating system
     */
    public static Supervisor connect(Path directory, LogFiles logs, boolean cgroups, Supervisor.Listener listener) {
        Launcher launcher = new Launcher(OperatingSystems.current(), directory.toAbsolutePath());
        return SupervisorClient.start(launcher, logs, cgroups, listener);
    }
}
