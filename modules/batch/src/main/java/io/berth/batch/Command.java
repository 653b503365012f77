package io.berth.batch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A program to run with its arguments. No shell reads them. */
record Command(List<String> words, Optional<Path> directory, Input input, Duration timeLimit) {
    /** Longer than Slurm's and PBS's clients go on trying a silent server, so that their own words are heard. */
    private static final Duration USUAL_LIMIT = Duration.ofSeconds(90);

    interface Input {
        InputStream open() throws IOException;
    }

    static Command of(List<String> words) {
        return new Command(List.copyOf(words), Optional.empty(), InputStream::nullInputStream, USUAL_LIMIT);
    }

    static Command of(String... words) {
        return of(List.of(words));
    }

    String program() {
        return words.get(0);
    }

    Command with(Collection<String> arguments) {
        return new Command(Stream.concat(words.stream(), arguments.stream()).toList(), directory, input, timeLimit);
    }

    Command with(String... arguments) {
        return with(List.of(arguments));
    }

    Command in(Path newDirectory) {
        return new Command(words, Optional.of(newDirectory), input, timeLimit);
    }

    Command reading(Input newInput) {
        return new Command(words, directory, newInput, timeLimit);
    }

    Command within(Duration newLimit) {
        return new Command(words, directory, input, newLimit);
    }
}
