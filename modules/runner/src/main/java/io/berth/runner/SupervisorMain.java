package io.berth.runner;

import io.berth.runner.server.Server;
import java.io.IOException;
import java.nio.file.Path;

/** The supervisor process. Its one argument is the directory that it serves. */
final class SupervisorMain {
    private SupervisorMain() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        // A supervisor that has lost a thread would hold its jobs for ever. Its successor adopts them.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace(System.err);
            Runtime.getRuntime().halt(1);
        });
        Server.serve(OperatingSystems.current(), Path.of(arguments[0]));
        Runtime.getRuntime().halt(0);
    }
}
