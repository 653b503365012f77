package io.berth.main.setup;

import io.berth.cluster.Invite;
import io.berth.cluster.KeyFiles;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.NodeLock;
import io.berth.config.Patience;
import io.berth.config.PrivateFiles;
import io.berth.runner.SupervisorCommand;
import io.berth.runner.accounts.AccountSupervisors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives a home the keys of the cluster that invited it, or new ones of its own. */
final class Enrolment {
    private static final int LONGEST_INVITE_BYTES = 64 << 10;

    private static final String ARCHIVE_PREFIX = "before-joining-";

    /** An idle supervisor leaves soon after its daemon. */
    private static final Duration SUPERVISORS_EXIT = Duration.ofSeconds(5);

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
            Optional<Path> archive = hasOtherPast ? Optional.of(setAside(home)) : Optional.empty();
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
    private static Path setAside(Home home) {
        try {
            Optional<Path> accounts = AccountSupervisors.directoryOf(home.directory());
            requireNoJobs(Stream.concat(Stream.of(home.supervisor()), accounts.stream())
                    .toList());
            Path archive = Files.createTempDirectory(home.directory(), ARCHIVE_PREFIX);
            if (accounts.isPresent()) {
                setAsideContents(accounts.get(), String.valueOf(archive.getFileName()));
            }
            Path database = home.database();
            for (Path part : List.of(
                    database,
                    Path.of(database + "-wal"),
                    Path.of(database + "-shm"),
                    home.jobLogs(),
                    home.workDirectories(),
                    home.supervisor(),
                    home.keys())) {
                if (Files.exists(part, LinkOption.NOFOLLOW_LINKS)) {
                    Files.move(part, archive.resolve(part.getFileName()));
                }
            }
            return archive;
        } catch (IOException e) {
            throw ConfigException.cannot("set aside the earlier state in " + home, e, "Check its permissions.");
        }
    }

    /** Moving a supervisor's files would leave its jobs running on GPUs that the node then thought free. */
    private static void requireNoJobs(List<Path> directories) {
        if (!Patience.await(() -> directories.stream().noneMatch(SupervisorCommand::anyRunsUnder), SUPERVISORS_EXIT)) {
            throw new ConfigException(
                    "Jobs from before still run on this machine, so nothing was changed. Wait for them, or end them with `berth start --detach` and `berth stop --now --kill`.");
        }
    }

    /** Within the directory, which may be a disk of its own. */
    private static void setAsideContents(Path directory, String name) throws IOException {
        Path archive = directory.resolve(name);
        PrivateFiles.createDirectory(archive);
        try (DirectoryStream<Path> parts = Files.newDirectoryStream(
                directory, part -> !String.valueOf(part.getFileName()).startsWith(ARCHIVE_PREFIX))) {
            for (Path part : parts) {
                Files.move(part, archive.resolve(part.getFileName()));
            }
        }
    }
}
