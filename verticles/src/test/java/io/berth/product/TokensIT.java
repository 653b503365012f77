package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.UserToken;
import io.berth.api.v1.GetCallerResponse;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Users with tokens, each on a laptop of their own, against a node that speaks TLS with the cluster's certificate. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TokensIT {
    private Machine server;
    private String url;

    @BeforeAll
    void startNode(@TempDir Path directory) {
        server = Machine.started(directory, "tls: {enabled: true}");
        url = "https://127.0.0.1:" + server.endpoint().grpcPort();
    }

    @AfterAll
    void stopNode() {
        server.close();
    }

    @Test
    void loginSendsCommandsToTheClusterPastANodeThatIsAway(@TempDir Path directory) throws IOException {
        try (Machine laptop = new Machine(directory);
                Socket away = new Socket()) {
            away.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            laptop.write(
                    "token",
                    server.berth("token", "create", System.getProperty("user.name"), "--admin")
                            .succeeds()
                            .stdout());

            assertThat(laptop.shell("$BERTH login 127.0.0.1:" + away.getLocalPort() + " " + url + " <token")
                            .succeeds()
                            .stderr())
                    .contains("warning: no answer", "an admin");

            assertThat(laptop.shell("stat -c %a home/login").succeeds().stdout())
                    .isEqualTo("600\n");
            Run run = laptop.berth("run", "echo $BERTH_NODE; exit 3").exits(3);
            assertThat(run.stdout() + run.stderr()).isEqualTo(Machine.NAME + "\n");
            laptop.berth("logout").succeeds();
            laptop.berth("jobs").isRefused("no node is running");
        }
    }

    @Test
    void tokenOfAnotherClusterIsNeverSentAndNeitherIsPlaintextServed(@TempDir Path directory) {
        UserToken real = UserToken.parse(create("eve")).orElseThrow();
        String foreign = new UserToken(real.id(), real.secret(), "0".repeat(32)).text();
        try (Machine laptop = new Machine(directory)) {
            laptop.berth(Map.of("BERTH_TOKEN", foreign), "login", url).isRefused("not to be trusted", "was not sent");
            assertThat(laptop.home.resolve("login")).doesNotExist();
        }
        assertThatThrownBy(() -> ((HttpURLConnection)
                                URI.create(url.replace("https", "http")).toURL().openConnection(Proxy.NO_PROXY))
                        .getResponseCode())
                .isInstanceOf(IOException.class);
    }

    @Test
    void grpcOverHttp2IsServedOverTlsToo() throws Exception {
        String token = create("grace");
        HttpClientOptions options = new HttpClientOptions()
                .setSsl(true)
                .setUseAlpn(true)
                .setVerifyHost(false)
                .setTrustOptions(new PemTrustOptions()
                        .addCertPath(server.home.resolve("keys/ca.pem").toString()));
        try (GrpcCaller grpc = new GrpcCaller(server, options)) {
            Buffer answer = grpc.call(
                            "berth.v1.Berth/GetCaller", new byte[0], Map.of("authorization", "Bearer " + token))
                    .body();

            assertThat(GetCallerResponse.parseFrom(answer.getBytes()).getUser()).isEqualTo("grace");
        }
    }

    @Test
    void revokedTokenIsRefusedAndItsOpenStreamEnds() {
        String token = create("ada");
        Map<String, String> ada = Map.of("BERTH_TOKEN", token);
        String job = server.berth(ada, "submit", "--hold", "true")
                .succeeds()
                .stdout()
                .strip();
        Run follower = server.berth(ada, "logs", "-f", job);
        String id = UserToken.parse(token).orElseThrow().id();
        assertThat(server.berth(ada, "token", "list")
                        .succeeds()
                        .stdout()
                        .lines()
                        .skip(2))
                .singleElement()
                .asString()
                .startsWith(id);

        server.berth("token", "revoke", id).succeeds();

        server.berth(ada, "jobs").isRefused("UNAUTHENTICATED", "revoked");
        follower.isRefused("UNAUTHENTICATED", "revoked");
    }

    @Test
    void userSeesAnothersJobButNeitherItsOutputNorItsControls() {
        Map<String, String> bob = Map.of("BERTH_TOKEN", create("bob"));
        String job = server.submit("--retries", "0", "-e", "SECRET=hunter2", "echo $SECRET; false");
        assertThat(server.awaitEnd(job).encode()).contains("hunter2");

        assertThat(server.berth(bob, "status", job, "--json").succeeds().stdout())
                .contains("FAILED")
                .doesNotContain("hunter2");
        for (String line : List.of(
                "logs " + job,
                "cancel " + job,
                "jobs retry " + job,
                "jobs hold " + job,
                "nodes drain " + Machine.NAME,
                "nodes resume " + Machine.NAME,
                "stop")) {
            server.berth(bob, line.split(" ", -1)).isRefused("FORBIDDEN");
        }
    }

    private String create(String user) {
        return server.berth("token", "create", user).succeeds().stdout().strip();
    }
}
