package io.berth.cli.completion;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The parts of picocli's model that {@code --help} shows, in its order. */
final class Shown {
    private Shown() {}

    /** The command and all those under it. */
    static List<CommandSpec> tree(CommandSpec command) {
        return Stream.concat(Stream.of(command), commands(command).stream().flatMap(child -> tree(child).stream()))
                .toList();
    }

    static List<CommandSpec> commands(CommandSpec parent) {
        return parent.subcommands().values().stream()
                .map(CommandLine::getCommandSpec)
                .filter(command -> !command.usageMessage().hidden())
                .toList();
    }

    static List<OptionSpec> options(CommandSpec command) {
        return command.options().stream()
                .filter(option -> !option.hidden())
                .sorted(Comparator.comparingInt(OptionSpec::order))
                .toList();
    }

    static List<String> description(CommandSpec command) {
        return lines(command.usageMessage().description());
    }

    static List<String> examples(CommandSpec command) {
        return lines(command.usageMessage().footer()).stream()
                .map(String::strip)
                .toList();
    }

    static String summary(CommandSpec command) {
        return summary(description(command));
    }

    static String summary(OptionSpec option) {
        return summary(List.of(option.description()));
    }

    /** The first line, without its full stop. */
    private static String summary(List<String> description) {
        return description.stream().findFirst().orElse("").replaceFirst("\\.$", "");
    }

    /** Picocli hands out a command's help as formats, with each percent sign doubled, but an option's as text. */
    private static List<String> lines(String[] formats) {
        return Stream.of(formats).flatMap(line -> line.formatted().lines()).toList();
    }
}
