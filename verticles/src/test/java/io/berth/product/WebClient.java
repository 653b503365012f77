package io.berth.product;

import static io.berth.product.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.config.Endpoint;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A program that calls a node's HTTP port with the JDK's own client. With a null token it sends none. */
record WebClient(String address, String token) {
    static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    static WebClient ownerOf(Machine machine) {
        Endpoint endpoint = machine.endpoint();
        return new WebClient(endpoint.host() + ":" + endpoint.httpPort(), machine.token());
    }

    /** Written with single quotes. */
    static JsonObject json(String text) {
        return new JsonObject(text.replace('\'', '"'));
    }

    WebClient as(String otherToken) {
        return new WebClient(address, otherToken);
    }

    WebClient asUser(String user) {
        return as(call("CreateToken", JsonObject.of("user", user)).getString("bearer"));
    }

    JsonObject call(String method, JsonObject params) {
        HttpResponse<String> response = post(method, params.encode());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return new JsonObject(response.body());
    }

    String submit(String request) {
        return call("Submit", json(request)).getString("id");
    }

    JsonObject awaitEnd(String id) {
        eventually(() -> call("WaitJob", JsonObject.of("id", id)).containsKey("endTime"));
        return call("GetJob", JsonObject.of("id", id));
    }

    HttpResponse<String> post(String method, String body) {
        return send("POST", "/api/v1/" + method, body);
    }

    HttpResponse<String> send(String verb, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://" + address + path))
                .timeout(Duration.ofMinutes(1))
                .method(verb, HttpRequest.BodyPublishers.ofString(body));
        withToken(headers).forEach(request::header);
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    RpcClient connect() {
        return connect("/ws");
    }

    RpcClient connect(String path, String... headers) {
        WebSocket.Builder socket = HTTP.newWebSocketBuilder().connectTimeout(Duration.ofMinutes(1));
        withToken(headers).forEach(socket::header);
        return new RpcClient(socket, URI.create("ws://" + address + path));
    }

    /** For what a well-behaved client would not send. */
    Socket dial() throws IOException {
        URI node = URI.create("http://" + address);
        Socket socket = new Socket(node.getHost(), node.getPort());
        socket.setSoTimeout(60_000);
        return socket;
    }

    private Map<String, String> withToken(String... headers) {
        Map<String, String> all = new HashMap<>(token == null ? Map.of() : Map.of("authorization", "Bearer " + token));
        for (int at = 0; at < headers.length; at += 2) {
            all.put(headers[at], headers[at + 1]);
        }
        return all;
    }
}
