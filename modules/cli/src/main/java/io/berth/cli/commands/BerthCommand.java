package io.berth.cli.commands;

/** A subcommand: picocli fills its fields, and then it runs once, on the main thread. */
public interface BerthCommand {
    int OK = 0;
    int FAILED = 1;
    int USAGE = 2;

    /** Returns the exit code. A refusal is thrown, and reported by the caller. */
    int run(Invocation invocation);
}
