package io.berth.runner;

import io.berth.runner.logs.LogFiles;
import io.berth.runner.server.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The supervisor process. Its arguments are the directory that it serves and, if it is to read them for the daemon, that of the logs. */
final class SupervisorMain {
    private SupervisorMain() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        // A supervisor that has lost a thread would hold its jobs for ever. Its successor adopts them.
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace(System.err);
            Runtime.getRuntime().halt(1);
        });
        Optional<LogFiles> logs =
                arguments.length > 1 ? Optional.of(new LogFiles(Path.of(arguments[1]))) : Optional.empty();
        Server.serve(OperatingSystems.current(), Path.of(arguments[0]), logs);
        Runtime.getRuntime().halt(0);
    }
}
