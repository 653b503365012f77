package io.berth.cli;

import io.berth.api.BerthException;
import io.berth.cli.caller.Caller;
import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import io.berth.cli.commands.UsageException;
import io.berth.cli.output.OutputException;
import io.berth.cli.output.Terminal;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The command line. Whatever goes wrong becomes a message on stderr and an exit code; nothing is thrown. */
public final class Cli {
    private final Caller caller;
    private final Terminal terminal;
    private final CommandTree commands;
    private boolean debug;

    Cli(Caller caller, Terminal terminal, NodeCommands node) {
        this.caller = caller;
        this.terminal = terminal;
        this.commands = new CommandTree(node);
    }

    /** Returns the exit code. {@code args} are those of {@code main}. */
    public static int run(String[] args, NodeCommands node) {
        Caller caller = Caller.ofThisProcess(args);
        return new Cli(caller, Terminal.ofThisProcess(caller.environment()), node).run();
    }

    int run() {
        try {
            Optional<BerthCommand> list = commands.bareList(caller.arguments());
            return list.isPresent()
                    ? list.get().run(invocation(Optional.empty()))
                    : dispatch(commands.parse(withHelpAsOption(caller.arguments())));
        } catch (ParameterException mistake) {
            terminal.say(Help.explain(mistake));
            return BerthCommand.USAGE;
        } catch (OutputException failure) {
            return failure.readerLeft() ? BerthCommand.OK : report(String.valueOf(failure.getMessage()), failure);
        } catch (BerthException | ConfigException refusal) {
            return report(String.valueOf(refusal.getMessage()), refusal);
        } catch (RuntimeException | LinkageError | VirtualMachineError bug) {
            return report("unexpected failure: " + bug + (debug ? "" : "\nAdd --debug to see where."), bug);
        }
    }

    private int dispatch(ParseResult parsed) {
        List<CommandLine> path = parsed.asCommandLineList();
        CommandLine named = path.get(path.size() - 1);
        GlobalOptions options = path.get(0).getCommand();
        debug = options.debug;
        if (options.version) {
            terminal.print(Help.version());
            return BerthCommand.OK;
        }
        if (options.help || !parsed.hasSubcommand()) {
            terminal.print(Help.of(named, terminal.isColored()));
            return options.help ? BerthCommand.OK : BerthCommand.USAGE;
        }

        Invocation invocation = invocation(Optional.ofNullable(options.config));
        try {
            refuseOptionsOfParents(parsed.subcommand());
            return named.<BerthCommand>getCommand().run(invocation);
        } catch (UsageException mistake) {
            throw new ParameterException(named, mistake.getMessage(), mistake);
        }
    }

    private Invocation invocation(Optional<Path> config) {
        return new Invocation(caller, terminal, Home.locate(caller.environment()), config);
    }

    /** In {@code jobs -u ada cancel 7} the filter would otherwise be ignored in silence. */
    private static void refuseOptionsOfParents(ParseResult command) {
        for (; command.hasSubcommand(); command = command.subcommand()) {
            for (OptionSpec option : command.matchedOptions()) {
                if (!option.inherited()) {
                    throw new UsageException(option.longestName() + " cannot come before '"
                            + command.subcommand().commandSpec().name() + "'");
                }
            }
        }
    }

    /** {@code berth help jobs} is {@code berth jobs --help}. */
    private static List<String> withHelpAsOption(List<String> arguments) {
        if (arguments.isEmpty() || !arguments.get(0).equals("help")) {
            return arguments;
        }
        List<String> rewritten = new ArrayList<>(arguments.subList(1, arguments.size()));
        rewritten.add(0, "--help");
        return rewritten;
    }

    private int report(String message, Throwable failure) {
        terminal.say(message);
        if (debug) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            terminal.say(trace.toString().replace("\t", "    ").stripTrailing());
        }
        return BerthCommand.FAILED;
    }
}
