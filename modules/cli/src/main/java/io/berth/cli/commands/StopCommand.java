package io.berth.cli.commands;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Text;
import io.berth.api.v1.StopNodeRequest;
import io.berth.api.v1.StopNodeResponse;
import io.berth.cli.client.BerthClient;
import io.berth.cli.client.LocalNode;
import io.berth.cli.client.Login;
import io.berth.cli.output.Terminal;
import io.berth.config.Durations;
import io.berth.config.Endpoint;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Stop this machine's node.",
            "It waits up to drain_timeout for running jobs. Those that outlast it run on, and are adopted at the next start."
        },
        footer = {
            "  berth stop",
            "  berth stop --now           # jobs run on",
            "  berth stop --now --kill    # jobs end"
        })
public final class StopCommand implements BerthCommand {
    private static final Duration SHUTDOWN_MARGIN = Duration.ofSeconds(30);

    @Option(names = "--now", description = "Do not wait for running jobs.")
    boolean now;

    @Option(names = "--kill", description = "End the jobs that outlast the wait.")
    boolean kill;

    @Override
    public int run(Invocation invocation) {
        Terminal terminal = invocation.terminal();
        LocalNode node = invocation.nearestNode();
        Optional<Login> login = invocation.login();
        if (login.isPresent() && !node.isRunning()) {
            throw new BerthException(
                    ErrorCode.BAD_REQUEST,
                    "`stop` ends this machine's node, and none runs here; you are logged in to " + login.get()
                            + ". Run it on the node itself, or use `berth nodes drain NAME`.");
        }
        Endpoint endpoint = node.awaitReady();
        StopNodeResponse response = BerthClient.of(node, terminal::say)
                .stopNode(StopNodeRequest.newBuilder().setNow(now).setKill(kill).build());
        Duration wait = Duration.ofSeconds(Integer.toUnsignedLong(response.getWaitSeconds()));
        if (response.getRunningTasks() > 0) {
            terminal.say(plan(Text.count(response.getRunningTasks(), "running task"), Durations.format(wait)));
        }

        Duration patience = wait.plus(SHUTDOWN_MARGIN);
        if (!node.awaitStopped(endpoint, patience)) {
            terminal.say("the node (pid " + endpoint.pid() + ") has not stopped after " + Durations.format(patience)
                    + ". Its log is " + invocation.home().daemonLog() + ". Killing that process loses no job.");
            return FAILED;
        }
        terminal.say("the node has stopped");
        return OK;
    }

    private String plan(String tasks, String wait) {
        if (now) {
            return kill ? "ending " + tasks : "leaving " + tasks + " for the next start to adopt";
        }
        return "waiting up to " + wait + " for " + tasks + "; what is left then "
                + (kill ? "is killed" : "runs on, and the next start adopts it");
    }
}
