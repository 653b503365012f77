package io.berth.main.setup;

import io.berth.cluster.Invite;
import io.berth.cluster.KeyFiles;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.NodeLock;
import io.berth.main.daemon.EarlierState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Gives a home the keys of the cluster that invited it, or new ones of its own. */
final class Enrolment {
    private static final int LONGEST_INVITE_BYTES = 64 << 10;

    private Enrolment() {}

    static Invite read(String source) {
        if (source.startsWith("berth1+")) {
            throw new ConfigException(
                    "--join takes a file, or - for stdin, since anyone can read a command line. Save the invite in a file.");
        }
        try (InputStream input = source.equals("-") ? System.in : Files.newInputStream(Path.of(source))) {
            return Invite.parse(input.readNBytes(LONGEST_INVITE_BYTES));
        } catch (IOException e) {
            throw ConfigException.cannot("read the invite " + source, e, "Check its path.");
        }
    }

    /** Returns where the home's earlier jobs went, if it had any. Their ids would clash with the cluster's. */
    static Optional<Path> enrol(Home home, Invite invite) {
        NodeLock lock = NodeLock.acquire(home);
        try (lock) {
            boolean hasOtherPast =
                    invite.isForeignTo(home.keys()) || (!Files.exists(home.keys()) && Files.exists(home.database()));
            Optional<Path> archive = hasOtherPast ? setAside(home) : Optional.empty();
            invite.install(home.keys());
            return archive;
        }
    }

    static void replaceAuthority(Home home) {
        NodeLock lock = NodeLock.acquire(home);
        try (lock) {
            new KeyFiles(home.keys()).replaceAuthority(Instant.now());
        }
    }

    /** The keys go last, so that a run which is cut short is taken up again by the next. */
    private static Optional<Path> setAside(Home home) {
        try {
            EarlierState earlier = new EarlierState(home, "joining");
            earlier.requireNoJobs();
            earlier.moveOtherAccountsFiles();
            earlier.moveDatabase();
            for (Path part : List.of(home.jobLogs(), home.workDirectories(), home.supervisor(), home.keys())) {
                earlier.move(part);
            }
            return earlier.folder();
        } catch (IOException e) {
            throw ConfigException.cannot("set aside the earlier state in " + home, e, "Check its permissions.");
        }
    }
}
