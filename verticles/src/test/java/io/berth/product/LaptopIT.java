package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.UserToken;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Lengthy
class LaptopIT {
    @Test
    void followerOnALaptopOutlivesTheLeaderThatItCalledAndARevocationHoldsOnEveryNode(@TempDir Path directory) {
        try (Lab lab = new Lab(directory, Lab.LOOPBACK, "cpus: 2", "tls: {enabled: true}");
                Machine laptop = new Machine(directory.resolve("laptop"))) {
            lab.found("both", 1, 2, 3);
            String invite = lab.invite(1, "both");
            lab.join(2, invite);
            lab.join(3, invite);
            lab.start(1, 2, 3);
            int leader = lab.awaitReady(1, 1, 2, 3);
            int host = leader % 3 + 1;
            int third = host % 3 + 1;
            String token = lab.machine(host)
                    .berth("token", "create", System.getProperty("user.name"), "--admin")
                    .succeeds()
                    .stdout()
                    .strip();
            laptop.write("token", token);
            laptop.shell("$BERTH login " + url(lab, leader) + " " + url(lab, host) + " <token")
                    .succeeds();
            Run follower = laptop.berth(
                    "run",
                    "--require",
                    "ad.name == '" + Lab.name(host) + "'",
                    "echo one; " + gate("failover") + "; echo two; exit 5");
            eventually(() -> !follower.stdout().isEmpty());

            lab.machine(leader).killDaemon();
            assertThat(laptop.list("jobs")).hasSize(1);
            laptop.open("failover");

            assertThat(follower.exits(5).stdout()).isEqualTo("one\ntwo\n");
            lab.machine(third)
                    .berth(
                            "token",
                            "revoke",
                            UserToken.parse(token).orElseThrow().id())
                    .succeeds();
            laptop.berth("jobs").isRefused("revoked");
        }
    }

    private static String url(Lab lab, int number) {
        return Lab.LOOPBACK.address(number) + ":"
                + lab.machine(number).endpoint().grpcPort();
    }
}
