package io.berth.main.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.berth.api.records.NodeRecord;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.NodeLock;
import io.berth.config.PrivateFiles;
import io.berth.main.daemon.EarlierState;
import io.berth.runner.accounts.AccountSupervisors;
import io.berth.runner.logs.LogFiles;
import io.berth.scheduling.Restoration;
import io.berth.store.Snapshot;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Makes a home the only master of a backup's cluster. Everything is unpacked and prepared beside the home's files before
 * any of them moves, and a run that is cut short can be repeated.
 */
record Restore(Home home, Path configFile, Optional<String> bindAddress, boolean hold) {
    /** @param otherWorkers the names of those that were not this node */
    record Result(
            Manifest manifest,
            Snapshot.Contents contents,
            boolean hasLogs,
            long nextJobId,
            List<Long> heldJobs,
            List<String> otherWorkers,
            RestoredSettings settings,
            Optional<Path> setAside) {}

    /** Nobody knows how many ids the old cluster gave out. Growing with time, the gap also clears an earlier restore's. */
    private static final long SKIPPED_IDS = 1_000_000;

    private static final long SKIPPED_IDS_PER_SECOND = 10;
    /** For SQLite's journal and the first start. */
    private static final long SPARE_BYTES = 32 << 20;

    Result from(Path file, Instant now) {
        try (Archive archive = Archive.open(file)) {
            requireRoom(archive.unpackedBytes() + SPARE_BYTES);
            NodeLock lock = NodeLock.acquire(home);
            try (lock) {
                EarlierState earlier = new EarlierState(home, "restoring");
                earlier.requireNoJobs();
                try (Scratch scratch = new Scratch(home.directory(), home)) {
                    archive.unpack(scratch.directory());
                    return restore(archive, scratch.directory(), earlier, now);
                }
            }
        } catch (IOException failure) {
            throw ConfigException.cannot(
                    "restore into " + home,
                    failure,
                    "Check its permissions and free space, and restore again before you start the node.");
        }
    }

    private Result restore(Archive archive, Path unpacked, EarlierState earlier, Instant now) throws IOException {
        Manifest manifest = archive.manifest();
        // This machine's clock may be behind.
        Instant time = now.isAfter(manifest.time()) ? now : manifest.time();
        RestoredSettings settings = RestoredSettings.of(unpacked, home, bindAddress);
        String nodeId = nodeIdIn(unpacked);
        long nextJobId;
        List<Long> held;
        Snapshot.Contents contents;
        try (Snapshot snapshot = Snapshot.open(unpacked.resolve(Parts.DATABASE))) {
            long skipped = SKIPPED_IDS
                    + SKIPPED_IDS_PER_SECOND
                            * Duration.between(manifest.time(), time).toSeconds();
            nextJobId = Math.max(
                    Math.max(snapshot.nextJobId(), settings.after().policy().firstJobId()) + skipped,
                    highestLoggedJob() + 1);
            snapshot.foundCluster(Restoration.epochAt(time.toEpochMilli(), snapshot.epoch()), nextJobId);
            held = hold ? snapshot.holdLiveJobs() : List.of();
            contents = snapshot.contents();
        }
        boolean sameNode = !nodeId.isEmpty() && nodeId.equals(nodeIdIn(home.directory()));
        install(unpacked, settings.text(), earlier, sameNode);
        List<String> others = contents.workers().stream()
                .filter(worker -> !worker.getId().equals(nodeId))
                .map(NodeRecord::getName)
                .toList();
        return new Result(manifest, contents, archive.hasLogs(), nextJobId, held, others, settings, earlier.folder());
    }

    private void requireRoom(long bytes) throws IOException {
        Path existing = home.directory();
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        long free = Files.getFileStore(existing).getUsableSpace();
        if (free < bytes) {
            throw new ConfigException("The backup needs " + Summary.size(bytes) + " in " + home + ", where only "
                    + Summary.size(free) + " is free. Nothing was changed. Free some space, or set BERTH_HOME.");
        }
    }

    private long highestLoggedJob() throws IOException {
        return Math.max(new LogFiles(home.jobLogs()).highestJobId(), AccountSupervisors.highestJobId(home.directory()));
    }

    /** The node that made the backup keeps its logs, its results and its pools, which are newer than the backup's. */
    private void install(Path unpacked, String settings, EarlierState earlier, boolean sameNode) throws IOException {
        // It is the one that may lie where this account cannot write.
        earlier.copy(configFile, Parts.CONFIG);
        writeSettings(settings);
        Files.delete(unpacked.resolve(Parts.CONFIG));
        earlier.moveDatabase();
        for (String part : List.of(Parts.KEYS, Parts.TOKEN, Parts.SITE_CERTIFICATES)) {
            earlier.move(home.directory().resolve(part));
        }
        if (!sameNode) {
            earlier.moveOtherAccountsFiles();
            for (Path part : List.of(
                    home.jobLogs(),
                    home.pilotLogs(),
                    home.workDirectories(),
                    home.supervisor(),
                    home.pools(),
                    home.pilotPortFile(),
                    home.activityFile(),
                    home.nodeIdFile())) {
                earlier.move(part);
            }
        }
        addMissing(unpacked, home.directory());
        PrivateFiles.syncDirectory(home.directory());
    }

    private void writeSettings(String text) throws IOException {
        if (Files.exists(configFile)) {
            // In place, which keeps its mode, its owner and any link to it.
            Files.writeString(configFile, text);
        } else {
            PrivateFiles.createDirectory(Objects.requireNonNull(configFile.getParent()));
            PrivateFiles.writeAtomically(configFile, text.getBytes(UTF_8));
        }
    }

    private static void addMissing(Path from, Path to) throws IOException {
        if (!Files.exists(to, NOFOLLOW_LINKS)) {
            Files.move(from, to);
        } else if (Files.isDirectory(from)) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(from)) {
                for (Path child : children) {
                    addMissing(child, to.resolve(child.getFileName()));
                }
            }
        }
    }

    /** Empty if it has none. */
    private static String nodeIdIn(Path directory) throws IOException {
        Path file = directory.resolve(Parts.NODE_ID);
        return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8).strip() : "";
    }
}
