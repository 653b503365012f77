package io.berth.main;

import static io.berth.api.v1.JobState.FAILED;

import io.berth.api.bus.PilotTicket;
import io.berth.cli.caller.Signal;
import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import io.berth.main.daemon.DaemonLog;
import io.berth.verticles.worker.pilot.Allotment;
import io.berth.verticles.worker.pilot.Departure;
import io.berth.verticles.worker.pilot.PilotHome;
import io.berth.verticles.worker.pilot.PilotVerticle;
import io.berth.verticles.worker.pilot.TicketFile;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        hidden = true,
        description = "Work for a pool until there is nothing to do. Pools start this themselves.",
        footer = {"  berth pilot --ticket FILE"})
final class PilotCommand implements BerthCommand {
    private static final Logger LOG = LoggerFactory.getLogger(PilotCommand.class);
    private static final int CLOSING_SECONDS = 10;

    @Option(
            names = "--ticket",
            required = true,
            paramLabel = "FILE",
            description = "From the pool. It is deleted once read.")
    private String ticketFile = "";

    @Option(
            names = "--work",
            paramLabel = "DIR",
            description = "Where jobs run whose own directory is not here. Default: work, beside the ticket.")
    private String work = "";

    @Override
    public int run(Invocation invocation) {
        CompletableFuture<String> signal = new CompletableFuture<>();
        for (Signal each : Signal.values()) {
            each.handle(() -> signal.complete("SIG" + each));
        }
        DaemonLog.openOnStderr();
        Path file = Path.of(ticketFile).toAbsolutePath();
        PilotTicket ticket = TicketFile.take(file);
        Path workDirectories =
                work.isEmpty() ? file.resolveSibling("work") : Path.of(work).toAbsolutePath();
        Map<String, String> variables = invocation.caller().environment();
        Departure departure;
        try (PilotHome scratch = PilotHome.create(variables, Duration.ofMillis(ticket.getKillGraceMs()))) {
            LOG.info("{} starts, with its own files in {}", ticket.getName(), scratch.home());
            departure = serve(new PilotVerticle(
                    ticket, Allotment.find(ticket, scratch.home(), workDirectories, variables), signal));
        }
        invocation.terminal().say(ticket.getName() + " has left: " + departure.why());
        return departure.expected() ? OK : FAILED;
    }

    private static Departure serve(PilotVerticle pilot) {
        // Netty's own resolver knows nothing of NIS or LDAP, by which clusters often name their machines.
        System.setProperty("vertx.disableDnsResolver", "true");
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
        try {
            vertx.deployVerticle(pilot, new DeploymentOptions().setThreadingModel(ThreadingModel.WORKER))
                    .await();
            return pilot.departure().toCompletableFuture().join();
        } finally {
            try {
                vertx.close().await(CLOSING_SECONDS, TimeUnit.SECONDS);
            } catch (TimeoutException slow) {
                LOG.warn("The pilot's parts did not close within {} s", CLOSING_SECONDS);
            }
        }
    }
}
