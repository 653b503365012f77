package io.berth.runner.server;

import io.berth.runner.link.Connection;
import io.berth.runner.logs.LogFiles;
import io.berth.runner.os.OperatingSystem;
import io.berth.runner.os.Processes;
import io.berth.runner.os.Transport;
import io.berth.runner.wire.Request;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The threads of the supervisor process. It serves one daemon at a time, so all that a dead daemon asked for has been
 * done before the next one is told what is running.
 */
public final class Server {
    private static final int ACCEPT_RETRY_MILLIS = 1000;

    private final Processes processes;
    private final Attempts attempts;
    private final Starter starter;
    private final OutputFile output;
    private final boolean tethered;
    private final @Nullable Deputy deputy;
    private final ThreadPoolExecutor writer =
            new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());

    private Server(
            Processes processes, Attempts attempts, OutputFile output, boolean tethered, @Nullable Deputy deputy) {
        this.processes = processes;
        this.attempts = attempts;
        this.starter = new Starter(processes, attempts);
        this.output = output;
        this.tethered = tethered;
        this.deputy = deputy;
        // Now, because a job may use up the account's processes before a daemon connects.
        writer.prestartCoreThread();
    }

    /**
     * Returns when nothing is left to do, or at once if the directory has a supervisor. The caller must then exit.
     *
     * @param logs present if the daemon is another account's, and so leaves it to the supervisor to open them
     */
    public static void serve(OperatingSystem system, Path directory, Optional<LogFiles> logs)
            throws IOException, InterruptedException {
        OutputFile output = new OutputFile(directory);
        try (FileChannel lock =
                FileChannel.open(directory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (lock.tryLock() == null) {
                output.print("Another supervisor holds the lock on " + directory);
                return;
            }
            Processes processes = system.becomeSupervisor(directory);
            Attempts attempts = new Attempts(system.bootId(), processes, new Journal(directory, output::print));
            attempts.recover();
            Transport.Acceptor acceptor = system.transport(directory).listen();
            Deputy deputy = logs.map(files -> new Deputy(files, output)).orElse(null);
            Server server = new Server(processes, attempts, output, Tether.holds(directory), deputy);
            new Thread(server::reap, "reaper").start();
            new Thread(() -> server.serveDaemons(acceptor), "requests").start();
            attempts.keepDeadlinesUntilIdle();
        }
    }

    private void reap() {
        try {
            while (true) {
                processes.awaitExit();
                attempts.reap();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("Nothing interrupts the reaper", e);
        }
    }

    private void serveDaemons(Transport.Acceptor acceptor) {
        try {
            while (true) {
                try (Connection daemon = Connection.over(acceptor.accept(), writer)) {
                    if (!attempts.connect(deputy == null ? daemon::send : deputy.serve(daemon))) {
                        return;
                    }
                    serveDaemon(daemon);
                } catch (IOException e) {
                    output.print("Cannot accept a connection: " + e);
                    Thread.sleep(ACCEPT_RETRY_MILLIS);
                }
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException("Nothing interrupts the reader of requests", e);
        }
    }

    private void serveDaemon(Connection daemon) throws InterruptedException {
        try {
            while (true) {
                handle(daemon.receive(Request.parser()));
            }
        } catch (EOFException e) {
            // The daemon has left.
        } catch (IOException e) {
            output.print("Lost the daemon: " + e);
        }
        attempts.disconnect();
        if (tethered) {
            attempts.stopAll();
        }
        if (deputy != null) {
            deputy.onDaemonLeft();
        }
    }

    private void handle(Request request) throws InterruptedException {
        switch (request.getKindCase()) {
            case ENFORCE -> attempts.enforce(request.getEnforce(), output::print);
            case LAUNCH -> starter.launch(request.getLaunch());
            case STOP ->
                attempts.stop(request.getStop().getId(), request.getStop().getCause());
            case SET_WALLTIME ->
                attempts.setWalltime(
                        request.getSetWalltime().getId(),
                        request.getSetWalltime().getWalltimeMs());
            case CLAIM -> attempts.claim(request.getClaim());
            case FINISH -> attempts.finish(request.getFinish());
            case FORGET -> attempts.forget(request.getForget());
            case LOGS -> {
                if (deputy != null) {
                    deputy.answer(request.getLogs());
                }
            }
            case KIND_NOT_SET -> output.print("Ignored a request that only a later release knows");
        }
    }
}
