package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Real PyTorch, between two network namespaces, because its rendezvous listens on every interface. */
@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason = "needs PyTorch, and root for network namespaces: run scripts/test --all")
class TrainingIT {
    @Test
    void plainTorchrunOnTwoNodesEndsWithEqualWeights(@TempDir Path directory) {
        try (Namespaces network = new Namespaces(directory, 3);
                Lab lab = new Lab(directory, network, "cpus: 2")) {
            Machine leader = lab.found("master", 1);
            String invite = lab.invite(1, "worker");
            lab.join(2, invite);
            lab.join(3, invite);
            lab.start(1, 2, 3);
            lab.awaitReady(1, 2, 3);

            String script = Machine.CHECKOUT.resolve("docs/examples/ddp.py").toString();
            List<String> lines = leader.berth(
                            "run", "--nodes", "2", "-e", "GLOO_SOCKET_IFNAME=eth0", "torchrun", script)
                    .succeeds()
                    .stdout()
                    .lines()
                    .sorted()
                    .toList();

            assertThat(lines).hasSize(2);
            assertThat(lines.get(0)).startsWith("[0] rank 0 of 2: weights ");
            assertThat(lines.get(1)).isEqualTo(lines.get(0).replace("[0] rank 0", "[1] rank 1"));
        }
    }
}
