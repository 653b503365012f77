package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.objects;

import io.vertx.core.json.JsonObject;
import java.net.URI;
import java.net.http.WebSocket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** One WebSocket, and all that has come over it. */
final class RpcClient implements WebSocket.Listener, AutoCloseable {
    final List<Object> received = Collections.synchronizedList(new ArrayList<>());
    final CompletableFuture<String> closed = new CompletableFuture<>();
    final WebSocket socket;

    private final StringBuilder partial = new StringBuilder();
    private volatile boolean reading = true;
    private int lastId;

    RpcClient(WebSocket.Builder builder, URI url) {
        this.socket = builder.buildAsync(url, this).join();
    }

    /** Returns the call's id at once. */
    int begin(String method, JsonObject params) {
        send(JsonObject.of("jsonrpc", "2.0", "id", ++lastId, "method", method, "params", params)
                .encode());
        return lastId;
    }

    JsonObject call(String method, JsonObject params) {
        return answerTo(begin(method, params));
    }

    void send(String text) {
        socket.sendText(text, true).join();
    }

    /** The next thing to come after this text is sent. */
    Object exchange(String text) {
        int before = received.size();
        send(text);
        eventually(() -> received.size() > before);
        return received.get(before);
    }

    JsonObject answerTo(int id) {
        eventually(() -> all().anyMatch(message -> Objects.equals(message.getValue("id"), id)));
        return all().filter(message -> Objects.equals(message.getValue("id"), id))
                .findFirst()
                .orElseThrow();
    }

    /** So far. */
    List<JsonObject> messagesOf(int stream) {
        return all().filter(message -> message.containsKey("method"))
                .map(notification -> notification.getJsonObject("params"))
                .filter(params -> params.getInteger("id") == stream)
                .map(params -> params.getJsonObject("message"))
                .toList();
    }

    /** Of each job that a Watch has sent, the latest. */
    Map<String, String> statesIn(int watch) {
        Map<String, String> states = new HashMap<>();
        messagesOf(watch)
                .forEach(event -> objects(event.getJsonArray("jobs"))
                        .forEach(job -> states.put(job.getString("id"), job.getString("state"))));
        return states;
    }

    void stopReading() {
        reading = false;
    }

    void readAgain() {
        reading = true;
        socket.request(1);
    }

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
        partial.append(part);
        if (last) {
            received.add(io.vertx.core.json.Json.decodeValue(partial.toString()));
            partial.setLength(0);
        }
        if (reading) {
            from.request(1);
        }
        return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
        closed.complete(status + " " + reason);
        return null;
    }

    @Override
    public void onError(WebSocket from, Throwable failure) {
        closed.complete(failure.toString());
    }

    @Override
    public void close() {
        socket.abort();
    }

    private Stream<JsonObject> all() {
        return Stream.of(received.toArray())
                .filter(JsonObject.class::isInstance)
                .map(JsonObject.class::cast);
    }
}
