package io.berth.main.backup;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.berth.config.Home;
import io.berth.config.PrivateFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private folder for work on a database, on the disk where the result will lie. It goes at the end, or at Ctrl-C. */
final class Scratch implements Closeable {
    private static final String PREFIX = ".berth-unfinished-";

    private final Path directory;

    Scratch(Path parent, Home home) throws IOException {
        // SQLite's driver unpacks a library, which may not be allowed to run in /tmp.
        PrivateFiles.createDirectory(home.nativeLibraries());
        System.setProperty("org.sqlite.tmpdir", home.nativeLibraries().toString());
        this.directory = Files.createTempDirectory(parent, PREFIX);
        PrivateFiles.restrict(directory);
        Runtime.getRuntime().addShutdownHook(new Thread(this::discard));
    }

    static boolean isOne(Path path) {
        return String.valueOf(path.getFileName()).startsWith(PREFIX);
    }

    Path directory() {
        return directory;
    }

    Path newFile(String name) throws IOException {
        Path file = Files.createFile(directory.resolve(name));
        PrivateFiles.restrict(file);
        return file;
    }

    @Override
    public synchronized void close() throws IOException {
        if (Files.exists(directory)) {
            MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private void discard() {
        try {
            close();
        } catch (IOException stillBeingWritten) {
            // Its name says that it can be removed.
        }
    }
}
