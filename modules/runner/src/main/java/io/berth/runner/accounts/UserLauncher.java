package io.berth.runner.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.runner.SupervisorCommand;
import io.berth.runner.linux.KnownProcess;
import io.berth.runner.linux.UserSocket;
import io.berth.runner.server.OutputFile;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.ByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Reaches one account's supervisor, starting it as that account if none runs. */
final class UserLauncher {
    private static final int RETRY_MILLIS = 20;
    private static final int MAX_COMPLAINT_BYTES = 300;
    private static final int SHELL_CANNOT_RUN = 126;
    private static final int SHELL_CANNOT_FIND = 127;
    private static final Set<String> INHERITED_VARIABLES = Set.of("LANG", "LC_ALL", "LC_CTYPE");

    /** The user opens the output, and a full disk must not keep the supervisor from starting. */
    private static final String REDIRECT =
            "log=$1; shift; true >>\"$log\" || log=/dev/null; exec \"$@\" >>\"$log\" 2>&1";

    private final String name;
    private final AccountsDirectory directory;
    private final AccountLookup lookup;
    private final Path processFile;
    private volatile Optional<KnownProcess> process;

    UserLauncher(String name, AccountsDirectory directory, AccountLookup lookup) throws IOException {
        this.name = name;
        this.directory = directory;
        this.lookup = lookup;
        this.processFile = directory.recordsOf(name).resolve("supervisor");
        this.process = Files.exists(processFile) ? KnownProcess.parse(Files.readString(processFile)) : Optional.empty();
    }

    /** The one that root last started, by root's own record. */
    Optional<KnownProcess> process() {
        return process;
    }

    /** Waits for as long as a supervisor runs and does not listen, so the caller must bound it by killing that one. */
    synchronized ByteChannel connect() throws IOException, InterruptedException {
        Optional<ByteChannel> running = awaitSocket();
        if (running.isPresent()) {
            return running.get();
        }
        Process started = start();
        try (InputStream complaints = started.getErrorStream()) {
            Optional<ByteChannel> connected = awaitSocket();
            if (connected.isPresent()) {
                return connected.get();
            }
            throw new IOException(whyItExited(started, complaints));
        }
    }

    private Optional<ByteChannel> awaitSocket() throws InterruptedException {
        while (true) {
            try {
                return Optional.of(
                        UserSocket.connect(directory.ofUser(name), directory.uidOf(name), directory.recordsOf(name)));
            } catch (IOException nobodyListens) {
                if (process.filter(KnownProcess::isRunning).isEmpty()) {
                    return Optional.empty();
                }
            }
            Thread.sleep(RETRY_MILLIS);
        }
    }

    private Process start() throws IOException, InterruptedException {
        Account account = lookup.find(name);
        directory.prepareFor(account);
        Path own = directory.ofUser(name);
        List<String> command = new ArrayList<>(account.commandPrefix());
        command.addAll(List.of("/bin/sh", "-c", REDIRECT, "sh", output().toString()));
        command.addAll(
                SupervisorCommand.of(ProgramCopy.refresh(SupervisorCommand.ownClassPath(), directory.program()), own));
        command.add(UserSpecs.logs(own).toString());
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(own.getRoot().toFile()).redirectOutput(Redirect.DISCARD);
        builder.environment().keySet().retainAll(INHERITED_VARIABLES);
        Process started = builder.start();
        started.getOutputStream().close();
        process = KnownProcess.of(started);
        try {
            Files.writeString(processFile, process.map(KnownProcess::format).orElse(""));
        } catch (IOException full) {
            // Only a later daemon needs it, and only if the supervisor is then frozen.
        }
        return started;
    }

    private String whyItExited(Process started, InputStream complaints) throws IOException, InterruptedException {
        int code = started.waitFor(1, TimeUnit.SECONDS) ? started.exitValue() : -1;
        String said = new String(complaints.readNBytes(Math.min(complaints.available(), MAX_COMPLAINT_BYTES)), UTF_8);
        String exited = "it exited with code " + code + " as it started";
        if (!said.isBlank()) {
            return exited + ": " + UserReports.clause(said.strip()) + "; see to that on the node";
        }
        return code == SHELL_CANNOT_RUN || code == SHELL_CANNOT_FIND
                ? exited + "; let every account run the Java in " + System.getProperty("java.home")
                : exited + "; see " + output();
    }

    private Path output() {
        return new OutputFile(directory.ofUser(name)).path();
    }
}
