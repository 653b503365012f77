package io.berth.config;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/** Files and directories that no other account can read, even for an instant. */
public final class PrivateFiles {
    private static final int REPLACE_TRIES = 100;
    private static final Duration REPLACE_PAUSE = Duration.ofMillis(20);

    private PrivateFiles() {}

    /**
     * Replaces a file with one of mode 0600. A reader, or a restart after a power cut, finds either the old content or
     * the new. Throws {@link ConfigException} if it cannot.
     */
    public static void writeAtomically(Path file, byte[] content) {
        Path directory = Objects.requireNonNull(file.toAbsolutePath().getParent());
        try {
            Path draft = Files.createTempFile(directory, "." + file.getFileName(), ".tmp", mode(file, "rw-------"));
            try {
                restrictWhereModesAreUnknown(draft);
                writeAndSync(draft, content);
                replace(draft, file);
            } finally {
                Files.deleteIfExists(draft);
            }
            syncDirectory(directory);
        } catch (IOException e) {
            throw ConfigException.cannot("write " + file, e, "Check the directory's permissions and free space.");
        }
    }

    /** Gives mode 0700 to each directory that it has to make, and leaves those that exist alone. */
    public static void createDirectory(Path directory) throws IOException {
        // Some JDKs' createDirectories refuses a link to a directory.
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory, mode(directory, "rwx------"));
            restrictWhereModesAreUnknown(directory);
        }
    }

    /** Closes a file or directory that exists to other accounts. */
    public static void restrict(Path path) throws IOException {
        if (isPosix(path)) {
            Files.setPosixFilePermissions(
                    path, PosixFilePermissions.fromString(Files.isDirectory(path) ? "rwx------" : "rw-------"));
        } else {
            AccessLists.restrict(path);
        }
    }

    /** Renames in one step. Windows refuses while anyone, a virus scanner too, has the file open, so that is waited out. */
    public static void replace(Path draft, Path file) throws IOException {
        for (int tries = isPosix(file) ? 1 : REPLACE_TRIES; ; tries--) {
            try {
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
                return;
            } catch (FileSystemException inUse) {
                if (tries == 1) {
                    throw inUse;
                }
                LockSupport.parkNanos(REPLACE_PAUSE.toNanos());
            }
        }
    }

    /** On Windows a new file takes after its directory, whatever its maker asks for. */
    static void restrictWhereModesAreUnknown(Path path) throws IOException {
        if (!isPosix(path)) {
            AccessLists.restrict(path);
        }
    }

    static FileAttribute<?>[] mode(Path path, String permissions) {
        return isPosix(path)
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }

    private static void writeAndSync(Path file, byte[] content) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            ByteBuffer rest = ByteBuffer.wrap(content);
            while (rest.hasRemaining()) {
                channel.write(rest);
            }
            channel.force(true);
        }
    }

    /** Makes a folder's renames outlast a power cut. */
    public static void syncDirectory(Path directory) throws IOException {
        // Windows cannot open a directory.
        if (isPosix(directory)) {
            try (FileChannel channel = FileChannel.open(directory, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }
}
