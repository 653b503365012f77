package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A node's HTTP port, as another machine finds it. */
@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason = "network namespaces need root: run scripts/test --all")
class RemoteWebIT {
    @Test
    void credentialsFromAnotherMachineNeedHttpsWhileProbesAndLocalCallersDoNot(@TempDir Path directory) {
        try (Namespaces network = new Namespaces(directory, 2);
                Lab lab = new Lab(directory, network)) {
            Machine server = lab.found("both", 1);
            server.start();
            Machine laptop = lab.machine(2);
            String web = network.address(1) + ":" + server.endpoint().httpPort();
            String token =
                    server.berth("token", "create", "ada").succeeds().stdout().strip();
            String call = "curl -sS --noproxy '*' --insecure -d {} -H 'authorization: Bearer " + token + "' ";

            assertThat(laptop.shell(call + "http://" + web + "/api/v1/GetCaller")
                            .succeeds()
                            .stdout())
                    .contains("FORBIDDEN", "https://");
            assertThat(laptop.shell(call + "https://" + web + "/api/v1/GetCaller")
                            .succeeds()
                            .stdout())
                    .contains("\"user\":\"ada\"");
            assertThat(server.shell(call + "http://" + web + "/api/v1/GetCaller")
                            .succeeds()
                            .stdout())
                    .contains("\"user\":\"ada\"");
            assertThat(laptop.shell("curl -sS --noproxy '*' -H 'Host: any.example' http://" + web + "/metrics")
                            .succeeds()
                            .stdout())
                    .contains("berth_queue_depth");
            laptop.berth(
                            Map.of("BERTH_TOKEN", token),
                            "login",
                            network.address(1) + ":" + server.endpoint().grpcPort())
                    .succeeds();
            assertThat(laptop.berth("ui", "--no-open").succeeds().stdout()).startsWith("https://" + web + "/#/sign-in");
            assertThat(server.berth("ui", "--no-open").succeeds().stdout()).startsWith("http://" + web + "/#/sign-in");
        }
    }
}
