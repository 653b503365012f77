package io.berth.cli.completion;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Completion for zsh: a call of {@code _arguments} for each command. It works both from {@code $fpath} and sourced. */
final class ZshScript {
    private static final String NEXT_WORD = " \\\n    ";

    private static final String HEAD = """
            #compdef berth
            # Completion for berth in zsh, from `berth completion zsh`.

            # Completes the word after $1, whose commands are the other arguments, or hands on to the one that is named.
            _berth-commands() {
              local parent=$1
              local -a choices=("${@:2}")
              if (( CURRENT == 1 )); then
                _describe -t commands command choices
              elif (( $+functions[${parent}_$words[1]] )); then
                ${parent}_$words[1]
              fi
            }

            """;

    private static final String TAIL = """
            if [[ $funcstack[1] == _berth ]]; then
              _berth "$@"
            else
              (( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
              compdef _berth berth
            fi
            """;

    private ZshScript() {}

    static String of(CommandSpec root) {
        return Shown.tree(root).stream().map(ZshScript::function).collect(joining("", HEAD, TAIL));
    }

    private static String function(CommandSpec command) {
        String name = "_" + command.qualifiedName("_");
        List<CommandSpec> commands = Shown.commands(command);
        List<String> specs = new ArrayList<>();
        Shown.options(command).forEach(option -> specs.addAll(specs(option)));
        command.positionalParameters().forEach(operand -> specs.add(spec(operand)));
        String locals = "";
        if (!commands.isEmpty()) {
            locals = "  local -a berth_commands=(\n    "
                    + commands.stream().map(ZshScript::described).collect(joining("\n    ")) + "\n  )\n";
            specs.add("(-)*:: :{_berth-commands " + name + " \"$berth_commands[@]\"}");
        }
        return name + "() {\n" + locals + "  _arguments -S" + NEXT_WORD
                + specs.stream().map(ZshScript::quote).collect(joining(NEXT_WORD)) + "\n}\n\n";
    }

    private static String described(CommandSpec command) {
        return quote(command.name() + ":" + Shown.summary(command));
    }

    private static List<String> specs(OptionSpec option) {
        String repeats = option.isMultiValue() ? "*" : "(" + String.join(" ", option.names()) + ")";
        String help = "[" + escape(Shown.summary(option)) + "]";
        return Stream.of(option.names())
                .map(name -> option.arity().max() == 0
                        ? repeats + name + help
                        : repeats + name + (name.startsWith("--") ? "=" : "+") + help + value(option))
                .toList();
    }

    private static String spec(PositionalParamSpec operand) {
        if (Value.of(operand).kind() == Value.Kind.COMMAND) {
            return "(-)*:" + value(operand);
        }
        return (operand.isMultiValue() ? "*" : "") + value(operand);
    }

    private static String value(ArgSpec argument) {
        Value value = Value.of(argument);
        String words = String.join(" ", value.words());
        String action = switch (value.kind()) {
            // Without the guard, an operand that is still to come would hold up the completion of options.
            case TEXT -> argument.isOption() ? " " : "_guard '^-*' " + quote(argument.paramLabel());
            case FILE -> "_files";
            case FOLDER -> "_files -/";
            case USER -> "_users";
            case COMMAND -> " _normal";
            case WORD -> "(" + words + ")";
            case WORDS -> "_sequence compadd - " + words;
        };
        return ":" + escape(argument.paramLabel()) + ":" + action;
    }

    /** These are the syntax of {@code _arguments}. */
    private static String escape(String text) {
        return text.replaceAll("[\\\\\\[\\]:]", "\\\\$0");
    }

    private static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
