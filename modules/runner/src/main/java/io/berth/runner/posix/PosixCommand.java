package io.berth.runner.posix;

import com.google.protobuf.ByteString;
import io.berth.runner.os.Processes;
import io.berth.runner.os.StartException;
import io.berth.runner.wire.ProcessSpec;
import java.util.ArrayList;
import java.util.List;

/** What to execute, where, and with which variables: a spec with its choices made and checked. */
public record PosixCommand(List<ByteString> argv, ByteString directory, List<ByteString> environment) {
    public static final String MARK_PREFIX = Processes.MARK_VARIABLE + "=";
    static final ByteString SHELL = ByteString.copyFromUtf8("/bin/sh");

    private static final ByteString MARK = ByteString.copyFromUtf8(MARK_PREFIX);
    private static final ByteString PWD = ByteString.copyFromUtf8("PWD=");
    private static final ByteString PATH = ByteString.copyFromUtf8("PATH=");
    private static final ByteString DEFAULT_PATH = ByteString.copyFromUtf8("/usr/local/bin:/usr/bin:/bin");

    public static boolean needsFallback(ProcessSpec spec) {
        if (!spec.hasFallback()) {
            return false;
        }
        if (!BytePaths.isAbsolute(spec.getDirectory())) {
            return true;
        }
        int error = BytePaths.enterError(spec.getDirectory());
        return error == Errno.ENOENT || error == Errno.ENOTDIR;
    }

    public static PosixCommand of(ProcessSpec spec, String mark) throws StartException {
        ByteString directory = spec.getDirectory();
        requireNoNul(List.of(directory), "the directory");
        if (!BytePaths.isAbsolute(directory)) {
            throw StartException.ofJob("the directory " + BytePaths.quote(directory) + " is not an absolute path");
        }
        int error = BytePaths.enterError(directory);
        if (error != 0) {
            throw cannotEnter(directory, error);
        }
        return new PosixCommand(argv(spec), directory, environment(spec.getEnvironmentList(), directory, mark));
    }

    public static PosixCommand ofFallback(ProcessSpec spec, String mark) throws StartException {
        ByteString directory = spec.getFallback().getDirectory();
        int error = BytePaths.isAbsolute(directory) ? BytePaths.makeDirectories(directory) : Errno.ENOENT;
        if (error != 0) {
            throw StartException.ofNode(
                    "cannot make the directory " + BytePaths.quote(directory) + ": " + Errno.describe(error));
        }
        return new PosixCommand(
                argv(spec), directory, environment(spec.getFallback().getEnvironmentList(), directory, mark));
    }

    static StartException cannotEnter(ByteString directory, int error) {
        String quoted = BytePaths.quote(directory);
        return StartException.ofJob(
                error == Errno.ENOENT
                        ? "the directory " + quoted + " does not exist"
                        : "cannot enter the directory " + quoted + ": " + Errno.describe(error));
    }

    ByteString program() {
        return argv.get(0);
    }

    ByteString searchPath() {
        return environment.stream()
                .filter(variable -> variable.startsWith(PATH))
                .findFirst()
                .map(variable -> variable.substring(PATH.size()))
                .orElse(DEFAULT_PATH);
    }

    /** The same, with {@code script} read by the shell. */
    PosixCommand throughShell(ByteString script) {
        List<ByteString> words = new ArrayList<>(List.of(SHELL, ByteString.copyFromUtf8("--"), script));
        words.addAll(argv.subList(1, argv.size()));
        return new PosixCommand(words, directory, environment);
    }

    private static List<ByteString> argv(ProcessSpec spec) throws StartException {
        List<ByteString> words = spec.getArgvList();
        if (words.isEmpty() || (!spec.getShell() && words.get(0).isEmpty())) {
            throw StartException.ofJob("the command is empty");
        }
        requireNoNul(words, "the command");
        return spec.getShell()
                ? List.of(SHELL, ByteString.copyFromUtf8("-c"), ByteString.copyFromUtf8("--"), words.get(0))
                : words;
    }

    public static List<ByteString> environment(List<ByteString> given, ByteString directory, String mark)
            throws StartException {
        requireNoNul(given, "the environment");
        // A job that was submitted from inside another brings that one's mark along.
        List<ByteString> variables = new ArrayList<>(given);
        variables.removeIf(variable -> variable.startsWith(MARK) || variable.startsWith(PWD));
        if (!directory.isEmpty()) {
            variables.add(PWD.concat(directory));
        }
        // Last, because a process that rewrites its title overwrites the start of its environment.
        variables.add(MARK.concat(ByteString.copyFromUtf8(mark)));
        return variables;
    }

    private static void requireNoNul(List<ByteString> strings, String what) throws StartException {
        for (ByteString string : strings) {
            if (BytePaths.contains(string, '\0')) {
                throw StartException.ofJob(what + " holds a NUL byte, which no process can be given");
            }
        }
    }
}
