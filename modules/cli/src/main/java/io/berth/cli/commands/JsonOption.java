package io.berth.cli.commands;

import picocli.CommandLine.Option;

/** The option of every command that reports. */
final class JsonOption {
    @Option(names = "--json", description = "Print JSON.")
    boolean enabled;
}
