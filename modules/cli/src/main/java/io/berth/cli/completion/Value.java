package io.berth.cli.completion;

import java.util.List;
import java.util.Set;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What a shell can offer for an option's value or an operand, going by the label that help gives it. */
record Value(Kind kind, List<String> words) {
    enum Kind {
        /** Nothing: a number, a new name or an id, which would cost a JVM's start to look up. */
        TEXT,
        FILE,
        FOLDER,
        USER,
        /** A program, whose own arguments are all the words that follow. */
        COMMAND,
        WORD,
        /** Words with commas between them. */
        WORDS
    }

    private static final Set<String> FILE_LABELS = Set.of("FILE", "FILE|-", "PATH");

    static Value of(ArgSpec argument) {
        String label = argument.paramLabel();
        if (FILE_LABELS.contains(label)) {
            return any(Kind.FILE);
        }
        if (label.matches("[a-z]+(\\|[a-z]+)+")) {
            return among(argument, label.split("\\|", -1));
        }
        if (argument instanceof OptionSpec option && option.longestName().equals("--user")) {
            return any(Kind.USER);
        }
        return switch (label) {
            case "DIR", "FOLDER" -> any(Kind.FOLDER);
            case "USER" -> any(Kind.USER);
            case "CMD" -> any(argument.isMultiValue() ? Kind.COMMAND : Kind.TEXT);
            case "ROLE" -> among(argument, "master", "worker", "both");
            case "STATE" -> among(argument, "queued", "running", "completed", "failed", "cancelled");
            default -> any(Kind.TEXT);
        };
    }

    private static Value any(Kind kind) {
        return new Value(kind, List.of());
    }

    private static Value among(ArgSpec argument, String... words) {
        return new Value(argument.splitRegex().isEmpty() ? Kind.WORD : Kind.WORDS, List.of(words));
    }
}
