package io.berth.main;

import io.berth.cli.Cli;

/** The entry point. Only {@code berth start} reaches the lambda, so no other command loads the daemon's classes. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(Cli.run(args, (home, loaded, background) -> Daemon.run(home, loaded, background)));
    }
}
