package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import io.berth.cli.caller.Caller;
import io.berth.cli.caller.CommandList;
import io.berth.cli.caller.RawPaths;
import io.berth.cli.caller.RawText;
import io.berth.cli.output.Terminal;
import java.io.File;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code run} and {@code submit} take: options, and then the job's command, word for word. */
final class JobArguments {
    @Mixin
    JobOptions options = new JobOptions();

    @Option(
            names = "--require",
            paramLabel = "EXPR",
            description =
                    "Only on a node where this CEL expression holds, such as 'ad.gpu_count >= 2'. `berth nodes --json` shows each ad.")
    String requirement = "";

    @Option(
            names = "--from",
            paramLabel = "FILE",
            description = "In place of CMD: one task for each line of shell in FILE, or in stdin for -.")
    @Nullable
    String commandList;

    @Option(
            names = "--script",
            paramLabel = "FILE",
            description =
                    "Run a copy of FILE, with CMD as its arguments. Its #BERTH, #SBATCH or #PBS lines, or Gorque's keys, fill in the options.")
    @Nullable
    String script;

    @Parameters(
            paramLabel = "CMD",
            arity = "0..*",
            parameterConsumer = EveryRemainingWord.class,
            description = "A program and its arguments, or one line for the shell.")
    List<String> words = new ArrayList<>();

    /** They have been printed already. */
    final List<String> scriptWarnings = new ArrayList<>();

    /** One, unless a script in Gorque's format has several blocks. */
    List<SubmitRequest.Builder> toRequests(Invocation invocation) {
        SubmitRequest.Builder request = options.toRequest(invocation.caller()).setRequire(requirement);
        if (script == null) {
            return List.of(withCommand(request, invocation));
        }
        if (commandList != null) {
            throw new UsageException("--script and --from exclude each other");
        }
        words.forEach(word -> request.addRawArgv(RawText.encode(word)));
        return new ScriptSubmission(options, invocation, scriptWarnings::add).read(script, request);
    }

    private SubmitRequest.Builder withCommand(SubmitRequest.Builder request, Invocation invocation) {
        Caller caller = invocation.caller();
        if (commandList == null) {
            options.array.requireRangeIfCapped();
            addCommand(request, caller, invocation.terminal());
            return request;
        }
        if (!words.isEmpty()) {
            throw new UsageException("--from takes the commands from its file, so no command may follow");
        }
        if (options.gang.isGang()) {
            throw new UsageException("a gang runs one command on each node, so it excludes --from");
        }
        if (request.hasArray()) {
            throw new UsageException("--from and --array exclude each other; --max-running caps the tasks of either");
        }
        return request.setCommandLines(CommandList.read(commandList, caller.directory(), invocation.terminal()::warn));
    }

    private void addCommand(SubmitRequest.Builder request, Caller caller, Terminal terminal) {
        if (words.isEmpty()) {
            throw new UsageException("there is no command: give CMD, --script FILE or --from FILE");
        }
        String first = words.get(0);
        if (first.isBlank()) {
            throw new UsageException("the command is empty");
        }
        if (words.size() > 1) {
            words.forEach(word -> request.addRawArgv(RawText.encode(word)));
        } else if (RawPaths.isRegularFile(RawPaths.resolve(options.directory(caller), first))) {
            if (!Files.isExecutable(RawPaths.toPath(RawPaths.resolve(options.directory(caller), first)))) {
                terminal.warn(first + " is not executable. If it is a job script, give it as --script " + first);
            }
            // A bare name would be looked for on the PATH.
            boolean bare = !first.contains("/") && !first.contains(File.separator);
            request.addRawArgv(RawText.encode(bare ? "." + File.separator + first : first));
        } else {
            request.addRawArgv(RawText.encode(first)).setRawShell(true);
        }
    }

    /** Keeps picocli from giving any meaning to the words after the command's first. */
    static final class EveryRemainingWord implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> remaining, ArgSpec parameter, CommandSpec command) {
            List<String> words = new ArrayList<>();
            while (!remaining.isEmpty()) {
                words.add(remaining.pop());
            }
            parameter.setValue(words);
        }
    }
}
