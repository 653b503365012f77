package io.berth.runner.posix;

import com.google.protobuf.ByteString;
import io.berth.runner.os.StartException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Starts a command as execvp would in the job's place, by the job's own PATH and directory. If that fails it works out
 * why, since posix_spawn gives one errno for all of its steps.
 */
public record ProgramSearch(PosixSpawn posix, PosixCommand command, OpenLogs logs, PosixSpawn.Gatekeeper gatekeeper) {
    private static final Pattern SHEBANG = Pattern.compile("#![ \t]*([^ \t\n]+)");
    private static final int SHEBANG_BYTES = 256;

    /** Returns the pid. */
    public int start() throws StartException {
        if (BytePaths.contains(command.program(), '/')) {
            PosixSpawn.Result result = execute(command.program());
            if (result.errno() != 0) {
                throw explain(command.program(), result.errno());
            }
            return result.pid();
        }
        ByteString folders = command.searchPath();
        StartException firstRefusal = null;
        for (int from = 0; from <= folders.size(); ) {
            int end = BytePaths.indexOrEnd(folders, ':', from);
            ByteString folder = from == end ? ByteString.copyFromUtf8(".") : folders.substring(from, end);
            from = end + 1;
            ByteString program = BytePaths.resolve(folder, command.program());
            if (BytePaths.lookUpError(absolute(program)) != 0) {
                continue;
            }
            PosixSpawn.Result result = execute(program);
            if (result.errno() == 0) {
                return result.pid();
            }
            if (result.errno() != Errno.EACCES && result.errno() != Errno.ENOENT) {
                throw explain(program, result.errno());
            }
            if (firstRefusal == null) {
                firstRefusal = explain(program, result.errno());
            }
        }
        throw firstRefusal != null
                ? firstRefusal
                : StartException.ofJob("the program " + BytePaths.quote(command.program())
                        + " was not found in the PATH " + BytePaths.quote(folders));
    }

    private PosixSpawn.Result execute(ByteString program) throws StartException {
        // After a change of directory, macOS runs a relative path and yet reports it missing.
        ByteString file = LibC.MACOS ? absolute(program) : program;
        PosixSpawn.Result result = posix.spawn(file, command, logs, gatekeeper);
        return result.errno() == Errno.ENOEXEC
                ? posix.spawn(PosixCommand.SHELL, command.throughShell(program), logs, gatekeeper)
                : result;
    }

    private ByteString absolute(ByteString path) {
        return BytePaths.resolve(command.directory(), path);
    }

    private StartException explain(ByteString program, int errno) {
        int directoryError = BytePaths.enterError(command.directory());
        if (directoryError != 0) {
            return PosixCommand.cannotEnter(command.directory(), directoryError);
        }
        if (errno == Errno.EAGAIN) {
            return StartException.ofNode("the node is out of processes");
        }
        ByteString path = absolute(program);
        String quoted = BytePaths.quote(path);
        return switch (errno) {
            case Errno.ENOMEM -> StartException.ofNode("the node is out of memory");
            case Errno.ENFILE, Errno.EMFILE -> StartException.ofNode("the node is out of file descriptors");
            case Errno.E2BIG ->
                StartException.ofJob("the arguments and environment are too long for " + quoted
                        + (LibC.MACOS
                                ? " (macOS allows 1 MiB in all)"
                                : " (Linux allows 128 KiB for each, and by default 2 MiB in all)"));
            case Errno.ENOENT -> StartException.ofJob(whatIsMissing(path));
            case Errno.EACCES -> StartException.ofJob(whatIsForbidden(path));
            default -> StartException.ofJob("cannot execute " + quoted + ": " + Errno.describe(errno));
        };
    }

    private static String whatIsMissing(ByteString path) {
        String quoted = BytePaths.quote(path);
        if (BytePaths.lookUpError(path) != 0) {
            return "the program " + quoted + " does not exist";
        }
        return interpreter(path)
                .map(name -> name.byteAt(name.size() - 1) == '\r'
                        ? "the script " + quoted + " has Windows line ends, so its interpreter " + BytePaths.quote(name)
                                + " does not exist"
                        : "the interpreter " + BytePaths.quote(name) + " of " + quoted + " does not exist")
                .orElse("the dynamic loader that " + quoted + " needs does not exist");
    }

    private static String whatIsForbidden(ByteString path) {
        String quoted = BytePaths.quote(path);
        if (BytePaths.enterError(path) == 0) {
            return "the program " + quoted + " is a directory";
        }
        boolean lacksExecuteBit = BytePaths.lookUpError(path) == 0 && LibC.access(LibC.terminated(path), LibC.X_OK) < 0;
        return lacksExecuteBit
                ? "the program " + quoted + " is not executable"
                : "cannot execute " + quoted + ": " + Errno.describe(Errno.EACCES);
    }

    private static Optional<ByteString> interpreter(ByteString script) {
        int descriptor = LibC.open(LibC.terminated(script), LibC.O_RDONLY | LibC.O_CLOEXEC, 0);
        if (descriptor < 0) {
            return Optional.empty();
        }
        byte[] head = new byte[SHEBANG_BYTES];
        int length = (int) Math.max(0, LibC.read(descriptor, head, head.length));
        LibC.close(descriptor);
        Matcher line = SHEBANG.matcher(new String(head, 0, length, StandardCharsets.ISO_8859_1));
        return line.lookingAt()
                ? Optional.of(ByteString.copyFrom(line.group(1), StandardCharsets.ISO_8859_1))
                : Optional.empty();
    }
}
