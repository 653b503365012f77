package io.berth.cli;

import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.CancelCommand;
import io.berth.cli.commands.ConfigCommand;
import io.berth.cli.commands.CreateTokenCommand;
import io.berth.cli.commands.DrainCommand;
import io.berth.cli.commands.FailedCommand;
import io.berth.cli.commands.GpusCommand;
import io.berth.cli.commands.HoldCommand;
import io.berth.cli.commands.JobsCommand;
import io.berth.cli.commands.ListTokensCommand;
import io.berth.cli.commands.LoginCommand;
import io.berth.cli.commands.LogoutCommand;
import io.berth.cli.commands.LogsCommand;
import io.berth.cli.commands.NodesCommand;
import io.berth.cli.commands.PoolsCommand;
import io.berth.cli.commands.PriorityCommand;
import io.berth.cli.commands.ReleaseCommand;
import io.berth.cli.commands.ReleaseGpusCommand;
import io.berth.cli.commands.RemoveScheduleCommand;
import io.berth.cli.commands.RenewCommand;
import io.berth.cli.commands.ResumeCommand;
import io.berth.cli.commands.ResumePoolCommand;
import io.berth.cli.commands.RetryCommand;
import io.berth.cli.commands.RevokeNodeCommand;
import io.berth.cli.commands.RevokeTokenCommand;
import io.berth.cli.commands.RunCommand;
import io.berth.cli.commands.SchedulesCommand;
import io.berth.cli.commands.StatusCommand;
import io.berth.cli.commands.StopCommand;
import io.berth.cli.commands.SubmitCommand;
import io.berth.cli.commands.TaschSubmitCommand;
import io.berth.cli.commands.TasksCommand;
import io.berth.cli.commands.TrainCommand;
import io.berth.cli.commands.UiCommand;
import io.berth.cli.commands.UpdateCommand;
import io.berth.cli.commands.UsageCommand;
import io.berth.cli.commands.WaitCommand;
import io.berth.cli.commands.WhyCommand;
import io.berth.cli.completion.CompletionCommand;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * Every command, by name. Reading a command's annotations is most of what picocli costs, so only those that the
 * arguments name are built; help and errors get the whole tree.
 */
final class CommandTree {
    /** Each parent's commands, in the order of its help. A new command goes here and in {@link #create}. */
    private static final Map<String, List<String>> CHILDREN = Map.of(
            "berth",
            List.of(
                    "run",
                    "submit",
                    "jobs",
                    "status",
                    "logs",
                    "why",
                    "cancel",
                    "wait",
                    "nodes",
                    "gpus",
                    "pools",
                    "hardware",
                    "usage",
                    "schedules",
                    "ui",
                    "token",
                    "login",
                    "logout",
                    "setup",
                    "start",
                    "stop",
                    "doctor",
                    "config",
                    "backup",
                    "restore",
                    "completion",
                    "pilot"),
            "berth jobs",
            List.of(
                    "submit",
                    "train",
                    "status",
                    "logs",
                    "why",
                    "cancel",
                    "wait",
                    "tasks",
                    "failed",
                    "retry",
                    "hold",
                    "release",
                    "priority",
                    "update"),
            "berth nodes",
            List.of("invite", "drain", "resume", "renew", "revoke"),
            "berth token",
            List.of("create", "list", "revoke"),
            "berth gpus",
            List.of("release"),
            "berth pools",
            List.of("resume"),
            "berth schedules",
            List.of("remove"));

    static {
        // Otherwise picocli looks for Groovy, and loads converters for dates and SQL types that no option has.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    }

    /** These need no argument, and are mostly given none. */
    private static final Set<String> LISTS = Set.of("jobs", "nodes", "gpus", "pools", "usage", "schedules");

    private final NodeCommands node;

    CommandTree(NodeCommands node) {
        this.node = node;
    }

    private BerthCommand create(String path) {
        return switch (path) {
            case "berth run" -> new RunCommand();
            case "berth submit" -> new SubmitCommand();
            case "berth jobs" -> new JobsCommand();
            case "berth jobs submit" -> new TaschSubmitCommand();
            case "berth jobs train" -> new TrainCommand();
            case "berth status", "berth jobs status" -> new StatusCommand();
            case "berth logs", "berth jobs logs" -> new LogsCommand();
            case "berth cancel", "berth jobs cancel" -> new CancelCommand();
            case "berth wait", "berth jobs wait" -> new WaitCommand();
            case "berth why", "berth jobs why" -> new WhyCommand();
            case "berth jobs tasks" -> new TasksCommand();
            case "berth jobs failed" -> new FailedCommand();
            case "berth jobs retry" -> new RetryCommand();
            case "berth jobs hold" -> new HoldCommand();
            case "berth jobs release" -> new ReleaseCommand();
            case "berth jobs priority" -> new PriorityCommand();
            case "berth jobs update" -> new UpdateCommand();
            case "berth nodes" -> new NodesCommand();
            case "berth nodes drain" -> new DrainCommand();
            case "berth nodes resume" -> new ResumeCommand();
            case "berth nodes renew" -> new RenewCommand();
            case "berth nodes revoke" -> new RevokeNodeCommand();
            case "berth gpus" -> new GpusCommand();
            case "berth gpus release" -> new ReleaseGpusCommand();
            case "berth pools" -> new PoolsCommand();
            case "berth pools resume" -> new ResumePoolCommand();
            case "berth usage" -> new UsageCommand();
            case "berth schedules" -> new SchedulesCommand();
            case "berth schedules remove" -> new RemoveScheduleCommand();
            case "berth token", "berth token list" -> new ListTokensCommand();
            case "berth token create" -> new CreateTokenCommand();
            case "berth token revoke" -> new RevokeTokenCommand();
            case "berth ui" -> new UiCommand();
            case "berth login" -> new LoginCommand();
            case "berth logout" -> new LogoutCommand();
            case "berth start" -> new StartCommand(node);
            case "berth stop" -> new StopCommand();
            case "berth config" -> new ConfigCommand();
            case "berth completion" -> new CompletionCommand(this::whole);
            default -> node.create(NodeCommand.at(path).orElseThrow());
        };
    }

    /** A list that is named and nothing more. With nothing to parse it is spared picocli, a third of its time. */
    Optional<BerthCommand> bareList(List<String> arguments) {
        return arguments.size() == 1 && LISTS.contains(arguments.get(0))
                ? Optional.of(create("berth " + arguments.get(0)))
                : Optional.empty();
    }

    ParseResult parse(List<String> arguments) {
        CommandLine named = new CommandLine(new GlobalOptions());
        addNamed(named, arguments);
        try {
            ParseResult result = parse(named, arguments);
            if (result.hasSubcommand() && !named.<GlobalOptions>getCommand().help) {
                return result;
            }
        } catch (ParameterException perhapsForLackOfACommand) {
            // The whole tree decides, and has the names to suggest.
        }
        CommandLine whole = new CommandLine(new GlobalOptions());
        addAll(whole, (name, command) -> arguments.contains(name));
        return parse(whole, arguments);
    }

    private static ParseResult parse(CommandLine root, List<String> arguments) {
        return root.setExpandAtFiles(false)
                .setTrimQuotes(false)
                .setOverwrittenOptionsAllowed(true)
                .setAllowSubcommandsAsOptionParameters(true)
                .parseArgs(arguments.toArray(new String[0]));
    }

    private void addNamed(CommandLine parent, List<String> arguments) {
        List<String> names = childrenOf(parent);
        for (int at = 0; at < arguments.size(); at++) {
            if (names.contains(arguments.get(at))) {
                addNamed(add(parent, arguments.get(at)), arguments.subList(at + 1, arguments.size()));
                return;
            }
        }
    }

    /** Every command that users are shown, each with its options. It needs the daemon's code. */
    CommandLine whole() {
        CommandLine root = new CommandLine(new GlobalOptions());
        addAll(root, (name, command) -> !command.isHidden());
        return root;
    }

    private void addAll(CommandLine parent, BiPredicate<String, NodeCommand> isWanted) {
        for (String name : childrenOf(parent)) {
            Optional<NodeCommand> spared =
                    NodeCommand.at(pathOf(parent, name)).filter(command -> !isWanted.test(name, command));
            if (spared.isEmpty()) {
                addAll(add(parent, name), isWanted);
            } else if (!spared.get().isHidden()) {
                CommandSpec entry = CommandSpec.create();
                entry.usageMessage().description(spared.get().summary);
                parent.addSubcommand(name, entry);
            }
        }
    }

    private CommandLine add(CommandLine parent, String name) {
        CommandLine child = new CommandLine(create(pathOf(parent, name)));
        parent.addSubcommand(name, child);
        return child;
    }

    private static String pathOf(CommandLine parent, String name) {
        return parent.getCommandSpec().qualifiedName() + " " + name;
    }

    private static List<String> childrenOf(CommandLine parent) {
        return CHILDREN.getOrDefault(parent.getCommandSpec().qualifiedName(), List.of());
    }
}
