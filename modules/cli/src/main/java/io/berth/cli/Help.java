package io.berth.cli;

import io.berth.api.Text;
import io.berth.config.Spelling;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** What the command line says about itself, on request or after a mistake. */
final class Help {
    private Help() {}

    static String of(CommandLine command, boolean colored) {
        command.setSeparator(" ")
                .setUsageHelpLongOptionsMaxWidth(24)
                .getCommandSpec()
                .usageMessage()
                .abbreviateSynopsis(true)
                .sortOptions(false)
                .optionListHeading("%nOptions:%n")
                .parameterListHeading("%n")
                .commandListHeading("%nCommands:%n")
                .footerHeading("%nExamples:%n");
        return command.getUsageMessage(colored ? Ansi.ON : Ansi.OFF).stripTrailing();
    }

    static String version() {
        String version = Help.class.getPackage().getImplementationVersion();
        return "berth " + (version == null ? "(unpackaged)" : version);
    }

    static String explain(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        String problem = mistake instanceof UnmatchedArgumentException unmatched
                ? describe(unmatched)
                : String.valueOf(mistake.getMessage());
        return problem + "\nSee `" + command.getCommandSpec().qualifiedName() + " --help`.";
    }

    private static String describe(UnmatchedArgumentException mistake) {
        if (mistake.getUnmatched().isEmpty()) {
            return String.valueOf(mistake.getMessage());
        }
        String word = mistake.getUnmatched().get(0);
        CommandSpec command = mistake.getCommandLine().getCommandSpec();
        if (mistake.isUnknownOption()) {
            return unknown("option", word.split("=", 2)[0], command.optionsMap().keySet());
        }
        Set<String> commands = command.subcommands().keySet();
        return commands.isEmpty() ? "unexpected argument " + quote(word) + "." : unknown("command", word, commands);
    }

    private static String unknown(String kind, String word, Set<String> known) {
        return "unknown " + kind + " " + quote(word) + "." + Spelling.suggestion(word, known);
    }

    private static String quote(String word) {
        return "'" + Text.abbreviate(word, 40) + "'";
    }
}
