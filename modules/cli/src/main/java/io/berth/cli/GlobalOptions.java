package io.berth.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The top-level command, and the options that work after any other. */
@Command(
        name = "berth",
        description = "A job scheduler for people who share GPUs.",
        footer = {
            "  berth run --gpus 1 python train.py    # needs no setup",
            "  berth submit --gpus 2 -w 4h ./long.sh",
            "  berth jobs",
            "  berth logs --help"
        })
final class GlobalOptions {
    // Ordered past any command's own options, so that these come last in its help.
    @Option(
            names = "--config",
            paramLabel = "PATH",
            scope = ScopeType.INHERIT,
            order = 101,
            description = "Read settings from this file, not the home's. A node that runs keeps its own.")
    @Nullable
    Path config;

    @Option(names = "--debug", scope = ScopeType.INHERIT, order = 102, description = "Show a stack trace on failure.")
    boolean debug;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 103,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, order = 104, description = "Show the version.")
    boolean version;
}
