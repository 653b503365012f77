package io.berth.cli.completion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completion for bash: the functions in complete.bash, and the table of commands that they read. */
final class BashScript {
    private BashScript() {}

    static String of(CommandSpec root) {
        String table = Shown.tree(root).stream().map(BashScript::entry).collect(joining());
        return functions() + "\n_berth_describe() {\n  case $1 in\n" + table + "  esac\n}\n";
    }

    private static String entry(CommandSpec command) {
        return "    '" + command.qualifiedName() + "')\n"
                + variable("commands", Shown.commands(command).stream().map(CommandSpec::name))
                + variable("options", Shown.options(command).stream().flatMap(BashScript::spellings))
                + variable(
                        "operand",
                        command.positionalParameters().stream().limit(1).map(BashScript::value))
                + "      ;;\n";
    }

    private static String variable(String name, Stream<String> words) {
        return words.collect(joining(" ", "      " + name + "='", "'\n"));
    }

    private static Stream<String> spellings(OptionSpec option) {
        return Stream.of(option.names()).map(name -> option.arity().max() == 0 ? name : name + "=" + value(option));
    }

    private static String value(ArgSpec argument) {
        Value value = Value.of(argument);
        return Stream.concat(Stream.of(value.kind().name().toLowerCase(Locale.ROOT)), value.words().stream())
                .collect(joining(":"));
    }

    private static String functions() {
        try (InputStream script = requireNonNull(BashScript.class.getResourceAsStream("complete.bash"))) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
