package io.berth.main.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.base.Joiner;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.PoolSettings;
import io.berth.config.PrivateFiles;
import io.berth.config.Settings;
import io.berth.store.DatabaseFile;
import io.berth.store.Snapshot;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** Writes a master's home to a file, which appears whole or not at all. The node may be running. */
record Backup(Home home, Path configFile, Settings settings, boolean withLogs) {
    record Result(Manifest manifest, Snapshot.Contents contents, long bytes) {}

    /** Of a pilot's logs: its own folder, then one for each thousand jobs. Deeper lie the files of running scripts. */
    private static final Map<String, Integer> LOG_DEPTHS = Map.of(Parts.JOB_LOGS, 2, Parts.PILOT_LOGS, 3);

    /** @param isCurrent may wait for the database to catch up, and says whether it has all that was acknowledged */
    Result write(Path file, boolean replace, Instant time, Predicate<DatabaseFile> isCurrent) {
        Path directory = Objects.requireNonNullElse(file.getParent(), file);
        checkTarget(file, replace);
        try (Scratch scratch = new Scratch(directory, home)) {
            DatabaseFile database = DatabaseFile.open(home.database());
            Manifest manifest = new Manifest(time, settings.nodeName(), isCurrent.test(database));
            Path copy = scratch.newFile(Parts.DATABASE);
            Snapshot.Contents contents = snapshot(database, copy);
            Path draft = scratch.newFile("backup.zip");
            try (ArchiveWriter archive = new ArchiveWriter(draft, manifest)) {
                archive.add(Parts.DATABASE, copy);
                Files.delete(copy);
                addFiles(archive);
                archive.finish();
            }
            checkTarget(file, replace);
            PrivateFiles.replace(draft, file);
            PrivateFiles.syncDirectory(directory);
            return new Result(manifest, contents, Files.size(file));
        } catch (IOException failure) {
            throw ConfigException.cannot(
                    "back " + home + " up to " + file,
                    failure,
                    "Check the permissions of both, and the free space; --no-logs needs less.");
        }
    }

    private void checkTarget(Path file, boolean replace) {
        if (!Files.exists(file, NOFOLLOW_LINKS)) {
            return;
        }
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            throw new ConfigException(file + " is not a plain file. Name the file to write, such as berth.zip.");
        }
        if (!replace) {
            throw new ConfigException(file + " exists already. Give another name, or --force to replace it.");
        }
    }

    private static Snapshot.Contents snapshot(DatabaseFile database, Path copy) {
        try (Snapshot snapshot = Snapshot.take(database, copy)) {
            if (snapshot.isBlank()) {
                throw new ConfigException(
                        "This master's disk has not been filled by the others yet, so it has no jobs to save. Run this on another master.");
            }
            snapshot.applyPendingBatch();
            return snapshot.contents();
        }
    }

    private void addFiles(ArchiveWriter archive) throws IOException {
        archive.add(Parts.CONFIG, Files.exists(configFile) ? Files.readAllBytes(configFile) : new byte[0]);
        for (Map.Entry<String, String> site : Parts.siteFiles(settings.access()).entrySet()) {
            archive.add(Parts.ofSiteFile(site.getKey()), home.configFile().resolveSibling(site.getValue()));
        }
        addTree(archive, home.keys(), Integer.MAX_VALUE);
        for (Path single : List.of(home.nodeIdFile(), home.tokenFile(), home.pilotPortFile())) {
            addTree(archive, single, 0);
        }
        for (PoolSettings pool : settings.pools()) {
            addTree(archive, home.pools().resolve(pool.name()).resolve("ledger"), 0);
        }
        for (String logs : withLogs ? Parts.LOGS : List.<String>of()) {
            addTree(archive, home.directory().resolve(logs), LOG_DEPTHS.getOrDefault(logs, 0));
        }
    }

    /** Files come and go meanwhile, and one that is gone is left out. */
    private void addTree(ArchiveWriter archive, Path path, int depth) throws IOException {
        Path relative = home.directory().relativize(path);
        String name = Joiner.on('/').join(relative);
        try {
            if (Files.isDirectory(path)) {
                if (depth > 0) {
                    addChildren(archive, path, depth - 1);
                }
            } else if (Files.isSymbolicLink(path) && relative.startsWith(Parts.JOB_LOGS)) {
                // It leads to a user's --output file. The log reader takes a pointer in place of a link.
                Path output = path.resolveSibling(Files.readSymbolicLink(path));
                archive.add(name + ".path", (output + "\n").getBytes(UTF_8));
            } else if (Files.isRegularFile(path)) {
                archive.add(name, path);
            }
        } catch (NoSuchFileException gone) {
            // It has expired, or was a draft.
        }
    }

    private void addChildren(ArchiveWriter archive, Path directory, int depth) throws IOException {
        try (DirectoryStream<Path> children = Files.newDirectoryStream(directory)) {
            for (Path child : children) {
                if (!Scratch.isOne(child)) {
                    addTree(archive, child, depth);
                }
            }
        }
    }
}
