package io.berth.cli.commands;

import io.berth.api.Text;
import io.berth.api.v1.CallerContext;
import io.berth.api.v1.SubmitRequest;
import io.berth.cli.caller.Caller;
import io.berth.cli.caller.RawPaths;
import io.berth.cli.caller.RawText;
import io.berth.cli.client.TokenVariable;
import io.berth.cli.output.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that submits. A new one is a field here and a line in {@link #toRequest}. */
final class JobOptions {
    @Mixin
    GpuOptions gpus = new GpuOptions();

    @Option(
            names = "--cpus",
            paramLabel = "N",
            converter = Converters.Cpus.class,
            description = "CPUs to reserve; may be a fraction or 0 (default 1).")
    @Nullable
    Double cpus;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Converters.Mebibytes.class,
            description = "Memory to reserve, and the most that it may use, such as 512M or 8G.")
    @Nullable
    Integer memoryMebibytes;

    @Option(names = "--exclusive", description = "Share the node with no other job.")
    boolean exclusive;

    @Option(
            names = "--prefer",
            paramLabel = "EXPR",
            description = "Prefer a node where this CEL expression holds, but take another if none has room.")
    String preference = "";

    @Option(
            names = {"-p", "--priority"},
            paramLabel = "N",
            converter = Converters.Priority.class,
            description = "Lower runs first (default 10).")
    @Nullable
    Integer priority;

    @Option(
            names = {"-w", "--walltime"},
            paramLabel = "DURATION",
            converter = Converters.Span.class,
            description = "End the job after this long, such as 90s or 2h30m.")
    @Nullable
    Duration walltime;

    @Option(
            names = "--signal",
            paramLabel = "NAME@DURATION",
            converter = WarningSignal.Converter.class,
            description = "Send a signal that long before the walltime, such as USR1@5m.")
    @Nullable
    WarningSignal warning;

    @Option(
            names = "--retries",
            paramLabel = "N",
            converter = Converters.Retries.class,
            description = "Try again this often after a failure (default: 0 for `run`, else the node's max_retries).")
    @Nullable
    Integer retries;

    @Mixin
    StartOptions start = new StartOptions();

    @Mixin
    ArrayOptions array = new ArrayOptions();

    @Mixin
    GangOptions gang = new GangOptions();

    @Option(
            names = "--output",
            paramLabel = "FILE",
            description = "Write stdout and stderr to this file; {id}, {index} and {attempt} are filled in.")
    @Nullable
    String output;

    @Option(
            names = {"-e", "--env"},
            paramLabel = "NAME=VALUE",
            description = "Set a variable on top of your environment.")
    List<String> variables = new ArrayList<>();

    @Option(names = "--name", paramLabel = "NAME", description = "A name to show in lists.")
    String name = "";

    @Option(names = "--cwd", paramLabel = "DIR", description = "Run there, not in the current directory.")
    @Nullable
    String cwd;

    @Option(
            names = {"-u", "--user"},
            paramLabel = "NAME",
            description = "Book the usage to this user (admins only). It does not change who runs the job.")
    String user = "";

    @Option(names = "--dry-run", description = "Say whether and when it would start, and submit nothing.")
    boolean dryRun;

    /** Tasch reads {@code -e A=1,B=2} as two variables, and drops an item that is no assignment. */
    void splitVariablesAtCommas(Terminal terminal) {
        List<String> assignments = new ArrayList<>();
        for (String item : String.join(",", variables).split(",", -1)) {
            if (item.contains("=")) {
                assignments.add(item);
            } else if (!item.isEmpty()) {
                terminal.warn("-e is split at commas here, and '" + Text.abbreviate(item, 40)
                        + "' is left out, since it is not NAME=VALUE");
            }
        }
        variables = assignments;
    }

    String directory(Caller caller) {
        return cwd == null ? caller.directory() : RawPaths.resolve(caller.directory(), cwd);
    }

    /** Everything but the command and the requirement, under a new key. */
    SubmitRequest.Builder toRequest(Caller caller) {
        SubmitRequest.Builder request = SubmitRequest.newBuilder()
                .setKey(UUID.randomUUID().toString())
                .setCaller(context(caller))
                .setName(name)
                .setUser(user)
                .setMemoryMb(memoryMebibytes == null ? 0 : memoryMebibytes)
                .setExclusive(exclusive)
                .setPrefer(preference)
                .setWalltimeSeconds(walltime == null ? 0 : Math.toIntExact(walltime.toSeconds()))
                .setDryRun(dryRun);
        gpus.addTo(request);
        start.addTo(request);
        array.addTo(request);
        gang.addTo(request, gpus);
        if (warning != null) {
            warning.addTo(request);
        }
        if (retries != null) {
            request.setRetries(retries);
        }
        if (output != null) {
            if (output.isEmpty()) {
                throw new UsageException("--output needs the name of a file");
            }
            request.setOutput(RawText.encode(RawPaths.resolve(directory(caller), output)));
        }
        if (cpus != null) {
            request.setCpus(cpus);
        }

        if (priority != null) {
            request.setPriority(priority);
        }
        if (cwd != null) {
            request.setRawCwd(RawText.encode(directory(caller)));
        }
        for (String variable : variables) {
            if (variable.indexOf('=') < 1) {
                throw new UsageException("-e takes NAME=VALUE, but got '" + Text.abbreviate(variable, 40) + "'");
            }
            request.addRawEnv(RawText.encode(variable));
        }
        return request;
    }

    private static CallerContext context(Caller caller) {
        CallerContext.Builder context = CallerContext.newBuilder()
                .setDirectory(RawText.encode(caller.directory()))
                .setOs(Caller.os());
        caller.environment().forEach((variable, value) -> {
            if (!variable.equals(TokenVariable.NAME)) {
                context.addEnvironment(RawText.encode(variable + "=" + value));
            }
        });
        return context.build();
    }
}
