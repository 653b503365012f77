package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import io.berth.cli.caller.Caller;
import io.berth.cli.caller.RawPaths;
import io.berth.cli.caller.RawText;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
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

    @Option(names = "--require", paramLabel = "EXPR", description = "Only on nodes where this CEL expression holds.")
    String requirement = "";

    @Parameters(
            paramLabel = "CMD",
            arity = "1..*",
            parameterConsumer = EveryRemainingWord.class,
            description = "A program and its arguments, or one line for the shell.")
    List<String> words = new ArrayList<>();

    SubmitRequest toRequest(Caller caller) {
        SubmitRequest.Builder request = options.toRequest(caller).setRequire(requirement);
        String first = words.get(0);
        if (first.isBlank()) {
            throw new UsageException("the command is empty");
        }
        if (words.size() > 1) {
            words.forEach(word -> request.addRawArgv(RawText.encode(word)));
        } else if (RawPaths.isRegularFile(RawPaths.resolve(options.directory(caller), first))) {
            // A bare name would be looked for on the PATH.
            boolean bare = !first.contains("/") && !first.contains(File.separator);
            request.addRawArgv(RawText.encode(bare ? "." + File.separator + first : first));
        } else {
            request.addRawArgv(RawText.encode(first)).setRawShell(true);
        }
        return request.build();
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
