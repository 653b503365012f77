package io.berth.cli;

import static io.berth.cli.StandInNode.answer;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.berth.api.v1.StopNodeResponse;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.Settings;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;

/** The command line as a process, with a stand-in for its daemon. */
final class StandInMain {
    private StandInMain() {}

    public static void main(String[] args) {
        System.exit(Cli.run(args, (StandInDaemon) StandInMain::serve));
    }

    private static int serve(Home home, Settings.Loaded loaded, boolean background) {
        if (loaded.settings().nodeName().equals("doomed")) {
            throw new ConfigException("Port 50051 is taken.");
        }
        CountDownLatch stopped = new CountDownLatch(1);
        try (StandInNode node = new StandInNode(home)) {
            node.on("Submit", answer(CommandFixture.JOB_7)).on("StopNode", call -> {
                call.send(StopNodeResponse.getDefaultInstance()).succeed();
                stopped.countDown();
            });
            node.ready("background " + background + ", GPUs " + System.getenv("CUDA_VISIBLE_DEVICES") + ", token "
                    + System.getenv("BERTH_TOKEN"));
            return stopped.await(1, MINUTES) ? 0 : 1;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
