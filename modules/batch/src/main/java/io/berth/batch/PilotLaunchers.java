package io.berth.batch;

import io.berth.config.BatchKind;
import io.berth.config.PoolSettings;
import java.nio.file.Path;
import java.util.Map;

/** Where a pool gets its {@link PilotLauncher}. */
public final class PilotLaunchers {
    private PilotLaunchers() {}

    /**
     * Touches no file and runs no command.
     *
     * @param stateDirectory this pool's alone, and made when it is needed
     * @param jar Berth's own, which is copied to where the pilots can read it
     */
    public static PilotLauncher of(PoolSettings pool, Path stateDirectory, Path jar) {
        return of(pool, stateDirectory, jar, System.getenv());
    }

    /** The same, with the environment in which the commands are found and run. */
    public static PilotLauncher of(PoolSettings pool, Path stateDirectory, Path jar, Map<String, String> environment) {
        CommandRunner runner = ChildProcesses.asThisAccount(environment);
        if (pool.kind() == BatchKind.SSH) {
            return new SshLauncher(pool, runner, stateDirectory, new PilotJar(jar));
        }
        String shared = pool.start().directory();
        return new BatchLauncher(
                pool,
                BatchSystem.of(pool.kind(), pool.start().site(), System.getProperty("user.name"), runner),
                shared.isEmpty() ? stateDirectory : Path.of(shared, pool.name()),
                new PilotJar(jar));
    }
}
