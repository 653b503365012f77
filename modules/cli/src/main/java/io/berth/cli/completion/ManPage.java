package io.berth.cli.completion;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A command's manual page: its help, and what help leaves out. */
final class ManPage {
    private final CommandSpec command;
    private final Roff page;

    private ManPage(CommandSpec command) {
        this.command = command;
        this.page = new Roff(name(command).toUpperCase(Locale.ROOT));
    }

    static String name(CommandSpec command) {
        return command.qualifiedName("-");
    }

    static String of(CommandSpec command) {
        return new ManPage(command).write();
    }

    private String write() {
        page.section("NAME").text(name(command) + " - " + Shown.summary(command));
        synopsis();
        page.section("DESCRIPTION").text(String.join(" ", Shown.description(command)));
        command.positionalParameters().forEach(operand -> page.item("", label(operand), prose(operand.description())));
        commands();
        options();
        exitCodes();
        environment();
        files();
        examples();
        seeAlso();
        return page.toString();
    }

    private void synopsis() {
        page.section("SYNOPSIS");
        boolean runs = command.parent() != null;
        if (runs) {
            List<String> words = new ArrayList<>(List.of("[OPTIONS]"));
            command.requiredArgs().stream()
                    .filter(ArgSpec::isOption)
                    .forEach(option -> words.add(((OptionSpec) option).longestName() + " " + label(option)));
            command.positionalParameters()
                    .forEach(operand ->
                            words.add(operand.arity().min() == 0 ? "[" + label(operand) + "]" : label(operand)));
            page.usage(command.qualifiedName(), String.join(" ", words));
        }
        if (!Shown.commands(command).isEmpty()) {
            (runs ? page.lineBreak() : page).usage(command.qualifiedName(), "COMMAND [OPTIONS] ...");
        }
    }

    private void commands() {
        List<CommandSpec> commands = Shown.commands(command);
        if (!commands.isEmpty()) {
            page.section("COMMANDS");
            commands.forEach(child -> page.item(child.name(), Shown.summary(child) + "."));
        }
    }

    private void options() {
        page.section("OPTIONS");
        for (OptionSpec option : Shown.options(command)) {
            page.item(
                    String.join(", ", option.names()),
                    option.arity().max() == 0 ? "" : label(option),
                    prose(option.description()));
        }
    }

    private void exitCodes() {
        page.section("EXIT STATUS");
        switch (command.name()) {
            case "run" ->
                page.text("That of the job, or 128 and the signal that ended it. Otherwise:")
                        .item(
                                "1",
                                "The job was refused, never started or did not complete, or a task of an array failed.")
                        .item("129, 143", "A hang-up or TERM ended `berth run`. The job runs on.")
                        .item("130", "Ctrl-C cancelled the job.")
                        .item("141", "The reader of the output left. The job runs on.");
            case "wait" ->
                page.item("0", "Every job completed.").item("1", "One did not, or the time was up, or a refusal.");
            case "doctor" ->
                page.item("0", "No check failed, though there may be warnings.").item("1", "A check failed.");
            default -> page.item("0", "Success.").item("1", "A refusal or a failure, with the reason on stderr.");
        }
        page.item("2", "Wrong usage.");
    }

    private void environment() {
        page.section("ENVIRONMENT")
                .item("BERTH_HOME", "The folder of the node's settings and state, in place of ~/.berth.")
                .item("BERTH_TOKEN", "A token to use in place of the stored one. Jobs do not inherit it.")
                .item(
                        "BERTH_<KEY>",
                        "Overrides a setting of config.yaml: BERTH_KILL_GRACE=30s, BERTH_PORTS_GRPC=0. `berth config` lists them.")
                .item("BERTH_JAVA_OPTIONS", "More options for a node's Java, such as -Xmx4g.")
                .item("NO_COLOR", "If it is not empty, there is no colour and no progress bar.");
    }

    private void files() {
        page.section("FILES")
                .item("~/.berth/config.yaml", "The settings of your own node. It needs none.")
                .item(
                        "~/.berth/",
                        "That node's database, keys and jobs' logs, its own log berth.log.0, and your login.")
                .item(
                        "/etc/berth/config.yaml, /var/lib/berth/",
                        "The same for the machine's system node, which serves those who have configured none of their own.");
    }

    private void examples() {
        List<String> examples = Shown.examples(command);
        if (!examples.isEmpty()) {
            page.section("EXAMPLES").verbatim(examples);
        }
    }

    private void seeAlso() {
        Stream<CommandSpec> above = Stream.iterate(command.parent(), parent -> parent != null, CommandSpec::parent);
        page.section("SEE ALSO")
                .references(Stream.concat(above, Shown.commands(command).stream())
                        .map(ManPage::name)
                        .sorted()
                        .toList());
    }

    private static String label(ArgSpec argument) {
        if (!argument.isOption() && argument.isMultiValue()) {
            return argument.paramLabel() + "...";
        }
        return argument.paramLabel() + (argument.splitRegex().isEmpty() ? "" : ",...");
    }

    private static String prose(String[] description) {
        return String.join(" ", description);
    }
}
