package io.berth.cli.completion;

import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import io.berth.cli.commands.UsageException;
import io.berth.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Picocli's own generators are passed over: its script cannot complete the command after {@code run}, nor describe an
 * option in zsh, and its manual pages need Asciidoctor.
 */
@Command(
        description = {
            "Print a shell's completion script, or write the manual pages.",
            "The .deb and the .rpm install both."
        },
        footer = {
            "  berth completion bash > ~/.berth.bash    # source it in ~/.bashrc",
            "  berth completion zsh > ~/.berth.zsh      # or in ~/.zshrc",
            "  berth completion man --dir ~/.local/share/man/man1"
        })
public final class CompletionCommand implements BerthCommand {
    @Parameters(paramLabel = "bash|zsh|man", description = "A shell, or the manual pages.")
    String kind = "";

    @Option(names = "--dir", paramLabel = "FOLDER", description = "Where the manual pages go. It is made if need be.")
    @Nullable
    Path folder;

    private final Supplier<CommandLine> whole;

    public CompletionCommand(Supplier<CommandLine> whole) {
        this.whole = whole;
    }

    @Override
    public int run(Invocation invocation) {
        CommandSpec root = whole.get().getCommandSpec();
        switch (kind.toLowerCase(Locale.ROOT)) {
            case "bash" -> printScript(invocation, BashScript.of(root));
            case "zsh" -> printScript(invocation, ZshScript.of(root));
            case "man" -> writePages(invocation, root);
            default -> throw new UsageException("expected bash, zsh or man, but got '" + kind + "'");
        }
        return OK;
    }

    private void printScript(Invocation invocation, String script) {
        if (folder != null) {
            throw new UsageException("--dir is for `berth completion man`; a script goes to stdout");
        }
        invocation.terminal().print(script.stripTrailing());
    }

    private void writePages(Invocation invocation, CommandSpec root) {
        if (folder == null) {
            throw new UsageException("the manual pages need --dir FOLDER");
        }
        try {
            Files.createDirectories(folder);
            for (CommandSpec command : Shown.tree(root)) {
                Files.writeString(folder.resolve(ManPage.name(command) + ".1"), ManPage.of(command));
            }
        } catch (IOException e) {
            throw ConfigException.cannot("write the manual pages to " + folder, e, "Name another folder with --dir.");
        }
        invocation.terminal().say("wrote " + Shown.tree(root).size() + " pages to " + folder);
    }
}
