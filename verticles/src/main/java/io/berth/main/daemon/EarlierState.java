package io.berth.main.daemon;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.Patience;
import io.berth.config.PrivateFiles;
import io.berth.runner.SupervisorCommand;
import io.berth.runner.accounts.AccountSupervisors;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a home held before it joined a cluster or was restored. It is moved to a folder in the home, and never deleted. Hold the home's lock. */
public final class EarlierState {
    private static final String PREFIX = "before-";
    /** An idle supervisor leaves soon after its daemon. */
    private static final Duration SUPERVISORS_EXIT = Duration.ofSeconds(5);

    private final Home home;
    private final String event;
    private final Optional<Path> accounts;
    private @Nullable Path folder;

    /** The folder is named for the event, such as "joining". */
    public EarlierState(Home home, String event) throws IOException {
        this.event = event;
        this.home = home;
        this.accounts = AccountSupervisors.directoryOf(home.directory());
    }

    /** Empty if nothing had to be moved. */
    public Optional<Path> folder() {
        return Optional.ofNullable(folder);
    }

    /** Moving a supervisor's files would leave its jobs running on GPUs that the node then thought free. */
    public void requireNoJobs() {
        List<Path> places =
                Stream.concat(Stream.of(home.supervisor()), accounts.stream()).toList();
        if (!Patience.await(() -> places.stream().noneMatch(SupervisorCommand::anyRunsUnder), SUPERVISORS_EXIT)) {
            throw new ConfigException(
                    "Jobs from before still run on this machine, so nothing was changed. Wait for them, or end them with `berth start --detach` and `berth stop --now --kill`.");
        }
    }

    public void moveDatabase() throws IOException {
        for (String suffix : List.of("", "-wal", "-shm")) {
            move(Path.of(home.database() + suffix));
        }
    }

    public void move(Path part) throws IOException {
        if (Files.exists(part, NOFOLLOW_LINKS)) {
            Files.move(part, place().resolve(part.getFileName()));
        }
    }

    /** For the configuration, which may lie elsewhere and is written in place. */
    public void copy(Path file, String name) throws IOException {
        if (Files.exists(file)) {
            PrivateFiles.writeAtomically(place().resolve(name), Files.readAllBytes(file));
        }
    }

    /** Within their directory, which may be a disk of its own. */
    public void moveOtherAccountsFiles() throws IOException {
        if (accounts.isEmpty()) {
            return;
        }
        Path aside = accounts.get().resolve(String.valueOf(place().getFileName()));
        PrivateFiles.createDirectory(aside);
        try (DirectoryStream<Path> parts = Files.newDirectoryStream(
                accounts.get(), part -> !String.valueOf(part.getFileName()).startsWith(PREFIX))) {
            for (Path part : parts) {
                Files.move(part, aside.resolve(part.getFileName()));
            }
        }
    }

    private Path place() throws IOException {
        if (folder == null) {
            folder = Files.createTempDirectory(home.directory(), PREFIX + event + "-");
        }
        return folder;
    }
}
