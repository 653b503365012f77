package io.berth.runner.posix;

import com.google.protobuf.ByteString;
import io.berth.api.records.AttemptId;
import io.berth.runner.logs.LogLinks;
import io.berth.runner.os.StartException;
import io.berth.runner.wire.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The file that a job named for one or both of its streams. The attempt's log becomes a link to it, unless it is a pipe
 * or a device, which nobody could read back.
 */
final class UserOutput {
    /** Without O_NONBLOCK, a pipe that has no reader would block the start for ever. */
    private static final int FLAGS = OpenLogs.FLAGS | LibC.O_NONBLOCK | LibC.O_NOCTTY;

    private static final int ANY_FILE = 0666;
    private static final int ANY_FOLDER = 0777;

    private final AttemptId id;
    private final ByteString file;
    private final boolean sharedByAttempts;
    private final int flags;
    private final Path log;

    UserOutput(AttemptId id, Output output, String log) {
        this.id = id;
        this.file = output.getPath();
        this.sharedByAttempts = output.getSharedByAttempts();
        this.flags = output.getAppend() ? FLAGS & ~LibC.O_TRUNC : FLAGS;
        this.log = Path.of(log);
    }

    /** Returns the descriptor. The log's folder must exist. */
    int open() throws StartException {
        requireOrdinaryPath();
        if (sharedByAttempts && id.getNumber() > 1 && isRegularFile(file)) {
            setAsideEarlierAttempt();
        }
        int descriptor = create();
        try {
            LibC.fcntl(descriptor, LibC.F_SETFL, LibC.O_APPEND);
            // Only now, or a follower could read what the file held before.
            if (isRegularFile(descriptor)) {
                link(log, file);
            }
            return descriptor;
        } catch (StartException e) {
            LibC.close(descriptor);
            throw e;
        }
    }

    private void requireOrdinaryPath() throws StartException {
        if (!BytePaths.isAbsolute(file) || BytePaths.contains(file, '\0')) {
            throw StartException.ofJob("the output " + BytePaths.quote(file) + " is not an absolute path");
        }
        // Here they would mean the supervisor's own descriptors.
        if (Stream.of("/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/")
                .map(ByteString::copyFromUtf8)
                .anyMatch(file::startsWith)) {
            throw StartException.ofJob(
                    "the output " + BytePaths.quote(file) + " names a descriptor, which a job cannot inherit");
        }
    }

    private int create() throws StartException {
        int descriptor = BytePaths.create(file, flags, ANY_FILE, ANY_FOLDER);
        if (descriptor >= 0) {
            return descriptor;
        }
        throw failure("create the output " + BytePaths.quote(file), -descriptor);
    }

    /** In the order that {@link LogLinks} relies on. */
    private void setAsideEarlierAttempt() throws StartException {
        int writer = LogLinks.lastWriter(log, id, this::leadsToFile);
        ByteString aside = file.concat(ByteString.copyFromUtf8(".attempt-" + writer));
        Path writersLog = LogLinks.ofAttempt(log, id, writer);
        boolean linked = leadsToFile(writersLog);
        // One left by another job would be taken for the renamed file.
        LibC.unlink(LibC.terminated(aside));
        if (linked) {
            link(LogLinks.successor(writersLog), aside);
        }
        int error = rename(file, aside);
        if (error != 0) {
            throw failure("rename the earlier output to " + BytePaths.quote(aside), error);
        }
        if (linked) {
            // If this fails, readers go on using the successor.
            rename(BytePaths.of(LogLinks.successor(writersLog)), BytePaths.of(writersLog));
        }
    }

    private boolean leadsToFile(Path link) {
        byte[] target = new byte[file.size() + 1];
        long length = LibC.readlink(LibC.terminated(BytePaths.of(link)), target, target.length);
        return length == file.size()
                && ByteString.copyFrom(target, 0, file.size()).equals(file);
    }

    private static void link(Path link, ByteString target) throws StartException {
        ByteString name = BytePaths.of(link);
        LibC.unlink(LibC.terminated(name));
        int error = Errno.of(LibC.symlink(LibC.terminated(target), LibC.terminated(name)));
        if (error != 0) {
            throw StartException.ofNode(
                    "cannot create the log " + BytePaths.quote(name) + ": " + Errno.describe(error));
        }
    }

    private static int rename(ByteString from, ByteString to) {
        return Errno.of(LibC.rename(LibC.terminated(from), LibC.terminated(to)));
    }

    private static boolean isRegularFile(ByteString path) {
        if (LibC.MACOS) {
            return Files.isRegularFile(Path.of(path.toStringUtf8())); // Its file names are all UTF-8.
        }
        int descriptor = LibC.open(LibC.terminated(path), LibC.O_PATH | LibC.O_CLOEXEC, 0);
        if (descriptor < 0) {
            return false;
        }
        boolean regular = isRegularFile(descriptor);
        LibC.close(descriptor);
        return regular;
    }

    private static boolean isRegularFile(int descriptor) {
        return Files.isRegularFile(Path.of(LibC.DESCRIPTORS, Integer.toString(descriptor)));
    }

    private static StartException failure(String action, int error) {
        String detail = "cannot " + action + ": "
                + (error == Errno.ENXIO ? "nothing is reading from it" : Errno.describe(error));
        return error == Errno.ENOMEM || error == Errno.ENFILE || error == Errno.EMFILE
                ? StartException.ofNode(detail)
                : StartException.ofJob(detail);
    }
}
