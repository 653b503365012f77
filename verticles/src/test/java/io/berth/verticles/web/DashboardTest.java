package io.berth.verticles.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A build that has the dashboard is tested in a browser, by web-ui/test/e2e. */
class DashboardTest {
    private final Vertx vertx = Vertx.vertx();

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @Test
    void buildWithoutTheDashboardSaysWhyAndHowToGetIt() throws Exception {
        Map<String, byte[]> bundle = Map.of("left-out.txt", "there was no npm on the PATH\n".getBytes(UTF_8));
        Router router = Router.router(vertx);
        Dashboard.route(router, name -> Optional.ofNullable(bundle.get(name)));
        int port = vertx.createHttpServer()
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();

        HttpResponse<String> answer = HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());

        assertThat(answer.statusCode()).isEqualTo(404);
        assertThat(answer.body())
                .contains("no dashboard, because there was no npm on the PATH.", "`scripts/build --force`");
    }
}
