package io.berth.runner.windows;

import com.google.protobuf.ByteString;
import io.berth.config.PrivateFiles;
import io.berth.runner.os.Processes;
import io.berth.runner.os.StartException;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** What to give CreateProcess: a spec with its choices made and checked. */
record WindowsCommand(Path program, String line, Path directory, Variables variables) {
    private static final int MAX_LINE_CHARACTERS = 32_766;
    private static final int MAX_CMD_CHARACTERS = 8_100;

    /** cmd.exe expands a variable once, so a percent sign that comes by way of one stays what it is. */
    private static final String WORDS_VARIABLE = "BERTH_COMMAND_LINE";

    private static final Set<String> CMD_COMMANDS = Set.of(
            "assoc", "call", "cd", "copy", "date", "del", "dir", "echo", "erase", "exit", "md", "mkdir", "mklink",
            "move", "rd", "ren", "rename", "rmdir", "set", "start", "time", "type", "ver", "vol");

    static boolean needsFallback(ProcessSpec spec) {
        try {
            return spec.hasFallback() && !Files.isDirectory(Unicode.absolutePath(spec.getDirectory(), "the directory"));
        } catch (StartException notAWindowsPath) {
            return true;
        }
    }

    static WindowsCommand of(ProcessSpec spec, String mark) throws StartException {
        Path directory = Unicode.absolutePath(spec.getDirectory(), "the directory");
        if (!Files.isDirectory(directory)) {
            throw StartException.ofJob(
                    "the directory " + StartException.quote(directory.toString()) + " does not exist");
        }
        return of(spec, directory, spec.getEnvironmentList(), mark);
    }

    static WindowsCommand ofFallback(ProcessSpec spec, String mark) throws StartException {
        Path directory = Unicode.absolutePath(spec.getFallback().getDirectory(), "the directory");
        try {
            PrivateFiles.createDirectory(directory);
        } catch (IOException e) {
            throw StartException.ofNode(
                    "cannot make the directory " + StartException.quote(directory.toString()) + ": " + e);
        }
        return of(spec, directory, spec.getFallback().getEnvironmentList(), mark);
    }

    private static WindowsCommand of(ProcessSpec spec, Path directory, List<ByteString> environment, String mark)
            throws StartException {
        Variables variables = new Variables(environment);
        variables.set(Processes.MARK_VARIABLE, mark);
        if (variables.get("SystemRoot").isEmpty()) {
            variables.set("SystemRoot", systemRoot()); // Without it no program can open a socket.
        }
        List<String> words = new ArrayList<>();
        for (ByteString word : spec.getArgvList()) {
            words.add(Unicode.decode(word, "the command"));
        }
        if (words.isEmpty() || words.get(0).isBlank()) {
            throw StartException.ofJob("the command is empty");
        }
        return spec.getShell()
                ? throughCmd(requireFitForCmd(words.get(0).strip()), directory, variables)
                : ofWords(words, directory, variables);
    }

    private static WindowsCommand ofWords(List<String> words, Path directory, Variables variables)
            throws StartException {
        String name = words.get(0);
        Programs programs = new Programs(directory, variables.get("PATH").orElse(""));
        Optional<Path> found = programs.find(name);
        if (found.isEmpty() && !CMD_COMMANDS.contains(name.toLowerCase(Locale.ROOT))) {
            throw programs.whyNotFound(name);
        }
        if (found.isEmpty()) {
            return words.size() == 1
                    ? throughCmd(name, directory, variables)
                    : wordsThroughCmd(name + " ", words.subList(1, words.size()), directory, variables);
        }
        words.set(0, found.get().toString());
        if (Programs.isBatchFile(found.get())) {
            return wordsThroughCmd("", words, directory, variables);
        }
        String line = WindowsQuoting.forProgram(words);
        requireAtMost(MAX_LINE_CHARACTERS, line, "Windows");
        return new WindowsCommand(found.get(), line, directory, variables);
    }

    private static WindowsCommand wordsThroughCmd(
            String before, List<String> words, Path directory, Variables variables) throws StartException {
        variables.set(WORDS_VARIABLE, requireFitForCmd(WindowsQuoting.forCmd(words)));
        return throughCmd(before + "%" + WORDS_VARIABLE + "%", directory, variables);
    }

    /** With /s it takes off the outer quotes and no others, and with /d it runs no AutoRun command first. */
    private static WindowsCommand throughCmd(String line, Path directory, Variables variables) throws StartException {
        if (directory.toString().startsWith("\\\\")) {
            // It would run the command in the Windows folder instead.
            throw StartException.ofJob(
                    "cmd.exe cannot work in the network path " + StartException.quote(directory.toString())
                            + "; use a drive letter, or give a program and its arguments as separate words");
        }
        Path cmd = Path.of(systemRoot(), "System32", "cmd.exe");
        return new WindowsCommand(cmd, "\"" + cmd + "\" /d /v:off /s /c \"" + line + "\"", directory, variables);
    }

    private static String requireFitForCmd(String line) throws StartException {
        if (line.contains("\n") || line.contains("\r")) {
            throw StartException.ofJob(
                    "the command has a line break, and cmd.exe would drop what follows it; join the lines with &&, or put them in a .cmd file");
        }
        requireAtMost(MAX_CMD_CHARACTERS, line, "cmd.exe");
        return line;
    }

    private static void requireAtMost(int limit, String line, String taker) throws StartException {
        if (line.length() > limit) {
            throw StartException.ofJob(
                    "the command has " + line.length() + " characters, and " + taker + " takes " + limit);
        }
    }

    private static String systemRoot() {
        return Objects.requireNonNullElse(System.getenv("SystemRoot"), "C:\\Windows");
    }
}
