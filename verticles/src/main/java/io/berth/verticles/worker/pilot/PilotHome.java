package io.berth.verticles.worker.pilot;

import com.google.common.base.Stopwatch;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.runner.SupervisorCommand;
import io.berth.runner.accounts.AccountSupervisors;
import io.berth.runner.server.Tether;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pilot's private files. They lie on the machine's own disk, since a cluster's shared one may have neither locks nor
 * sockets. Closing it removes them, and leaves no process behind. It blocks.
 */
public final class PilotHome implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PilotHome.class);
    private static final Duration AFTER_KILL = Duration.ofSeconds(5);
    private static final long PAUSE_MS = 20;

    private final Home home;
    private final Duration killGrace;

    private PilotHome(Home home, Duration killGrace) {
        this.home = home;
        this.killGrace = killGrace;
    }

    public static PilotHome create(Map<String, String> variables, Duration killGrace) {
        // A batch system may pass on a TMPDIR that only the submitting machine has.
        Path parent = Optional.ofNullable(variables.get("TMPDIR"))
                .map(File::new)
                .filter(named -> named.isAbsolute() && named.isDirectory() && named.canWrite())
                .map(File::toPath)
                .orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir")));
        try {
            Home home = Home.at(Files.createTempDirectory(parent, "berth-pilot-"));
            Tether.tie(home.supervisor());
            return new PilotHome(home, killGrace);
        } catch (IOException failure) {
            throw ConfigException.cannot(
                    "make a directory in " + parent, failure, "Set TMPDIR in the pool's prologue.");
        }
    }

    public Home home() {
        return home;
    }

    /** The worker must have let go of the supervisor, which then stops what still runs, and exits. */
    @Override
    public void close() {
        try {
            awaitSupervisors(home.directory(), killGrace.plus(AFTER_KILL));
            Optional<Path> accounts = AccountSupervisors.directoryOf(home.directory());
            if (accounts.isPresent()) {
                awaitSupervisors(accounts.get(), killGrace.plus(AFTER_KILL));
                AccountSupervisors.removeProgramCopy(home.directory());
            }
            MoreFiles.deleteRecursively(home.directory(), RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException failure) {
            LOG.warn("Could not remove {}: {}", home, failure.toString());
        }
    }

    /** One that outstays this has a process that cannot be killed, and no more use. */
    private static void awaitSupervisors(Path directory, Duration patience) {
        Stopwatch waited = Stopwatch.createStarted();
        while (!SupervisorCommand.runningUnder(directory).isEmpty()
                && waited.elapsed().compareTo(patience) < 0) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(PAUSE_MS));
        }
        SupervisorCommand.runningUnder(directory).forEach(ProcessHandle::destroyForcibly);
    }
}
