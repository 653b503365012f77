package io.berth.hardware;

import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A vendor's program, wherever it is installed at the moment. Used by one thread at a time. */
final class Tool {
    private static final String NOT_INSTALLED = "is not on the PATH";

    private final List<File> candidates;
    private final ToolRunner runner;

    Tool(List<File> candidates, Duration timeLimit) {
        this.candidates = candidates;
        this.runner = new ToolRunner(timeLimit);
    }

    /** Looking costs a few system calls, so a machine without the tool starts no process, yet notices an install. */
    Optional<String> absence() {
        return locate().isPresent() ? Optional.empty() : Optional.of(NOT_INSTALLED);
    }

    /** Whatever its exit code. */
    ToolRunner.Result run(String... arguments) throws ProbeException {
        return runner.run(command(arguments));
    }

    /** Throws unless it exits with 0. */
    String output(String... arguments) throws ProbeException {
        ToolRunner.Result result = run(arguments);
        if (result.exitCode() != 0) {
            throw new ProbeException(result.failure());
        }
        return result.output();
    }

    /** Throws unless it exits with 0. */
    Element json(String... arguments) throws ProbeException {
        return JsonReports.parse(output(arguments));
    }

    /** For what not every release or card can tell: a refusal gives an empty report. A hang still throws. */
    Element jsonIfAny(String... arguments) throws ProbeException {
        ToolRunner.Result result = run(arguments);
        return result.exitCode() == 0 && JsonReports.isIn(result.output())
                ? JsonReports.parse(result.output())
                : Element.MISSING;
    }

    /** For a tool that reports until it is stopped. */
    String firstLine(String... arguments) throws ProbeException {
        return runner.firstLine(command(arguments));
    }

    private List<String> command(String... arguments) throws ProbeException {
        File program = locate().orElseThrow(() -> new ProbeException(NOT_INSTALLED));
        return Stream.concat(Stream.of(program.getPath()), Stream.of(arguments)).toList();
    }

    private Optional<File> locate() {
        return candidates.stream()
                .filter(file -> file.isFile() && file.canExecute())
                .findFirst();
    }
}
