package io.berth.config;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Lets one daemon at a time run in a home. The OS drops the lock when its holder dies, so nothing that a crash leaves
 * behind can block the next start. Safe to call from any thread.
 */
public final class NodeLock implements AutoCloseable {
    // Daemons compete for one byte. Clients probe another, which the winner locks only once the old endpoint is gone,
    // so that none of them takes the ports of a dead daemon for those of a live one.
    private static final long OWNER_BYTE = 0;
    private static final long PROBED_BYTE = 1;

    private static final Duration PATIENCE = Duration.ofSeconds(1);

    // On POSIX, closing any descriptor of a file drops the process's locks on it, so a holder must not open it again.
    private static final Map<Path, NodeLock> heldHere = new HashMap<>();

    private final Home home;
    private final FileChannel channel;

    private NodeLock(Home home, FileChannel channel) {
        this.home = home;
        this.channel = channel;
    }

    /** Creates the home if need be. Throws {@link ConfigException}, naming the pid, if a daemon runs there. */
    public static synchronized NodeLock acquire(Home home) {
        HomeFormat.requireKnown(home);
        home.create();
        try {
            Path identity = home.directory().toRealPath();
            if (heldHere.containsKey(identity)) {
                throw alreadyRunning(home);
            }
            PrivateFiles.restrictWhereModesAreUnknown(home.directory());
            Path file = home.lockFile();
            NodeLock lock = new NodeLock(
                    home, FileChannel.open(file, Set.of(CREATE, WRITE), PrivateFiles.mode(file, "rw-------")));
            try {
                lock.take();
            } catch (IOException | RuntimeException e) {
                lock.channel.close();
                throw e;
            }
            heldHere.put(identity, lock);
            return lock;
        } catch (IOException e) {
            throw ConfigException.cannot(
                    "lock " + home.lockFile(), e, "Set BERTH_HOME to a directory of your own on a local disk.");
        }
    }

    public static synchronized boolean isHeld(Home home) {
        if (!Files.isDirectory(home.directory())) {
            return false;
        }
        try {
            if (heldHere.containsKey(home.directory().toRealPath())) {
                return true;
            }
            try (FileChannel probe = FileChannel.open(home.lockFile(), READ)) {
                return probe.tryLock(PROBED_BYTE, 1, /* shared= */ true) == null;
            }
        } catch (NoSuchFileException neverStarted) {
            return false;
        } catch (IOException e) {
            throw ConfigException.cannot(
                    "tell whether a node runs in " + home, e, "Use its owner's account, or set BERTH_HOME.");
        }
    }

    /** Removes the endpoint and pid files, then lets go. The lock file stays: a rival may already have it open. */
    @Override
    public void close() {
        synchronized (NodeLock.class) {
            if (!heldHere.values().remove(this)) {
                return;
            }
            try (channel) {
                Files.deleteIfExists(home.endpointFile());
                Files.deleteIfExists(home.pidFile());
            } catch (IOException e) {
                throw ConfigException.cannot("tidy " + home, e, "The next start will do it.");
            }
        }
    }

    private void take() throws IOException {
        lockByte(OWNER_BYTE);
        Files.deleteIfExists(home.endpointFile());
        PrivateFiles.writeAtomically(home.pidFile(), (ProcessHandle.current().pid() + "\n").getBytes(US_ASCII));
        lockByte(PROBED_BYTE);
    }

    /** Waits out a client's probe, or a daemon that is just leaving. */
    private void lockByte(long position) throws IOException {
        Patience patience = Patience.of(PATIENCE);
        while (channel.tryLock(position, 1, /* shared= */ false) == null) {
            if (!patience.pause()) {
                throw alreadyRunning(home);
            }
        }
    }

    private static ConfigException alreadyRunning(Home home) {
        return new ConfigException("A node is already running in " + home + " (pid " + recordedPid(home)
                + "). Stop it with 'berth stop', or set BERTH_HOME to another directory.");
    }

    private static String recordedPid(Home home) {
        try {
            return Files.readString(home.pidFile()).strip();
        } catch (IOException e) {
            return "unknown";
        }
    }
}
