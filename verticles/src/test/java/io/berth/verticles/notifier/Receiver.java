package io.berth.verticles.notifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A webhook on loopback, which gives the answers that it is told to and then 200. */
final class Receiver implements AutoCloseable {
    static final int SILENCE = -1;
    static final int HANG_UP = -2;
    static final int ENDLESS_BODY = -3;

    final List<Request> requests = new CopyOnWriteArrayList<>();
    private final Queue<Integer> answers = new ConcurrentLinkedQueue<>();
    private final HttpServer server;

    record Request(String method, String target, Headers headers, String body) {
        JsonObject json() {
            return new JsonObject(body);
        }
    }

    Receiver() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        server.createContext("/", this::handle);
        server.start();
    }

    URI url() {
        return url("");
    }

    URI url(String credentials) {
        return URI.create(
                "http://" + credentials + "127.0.0.1:" + server.getAddress().getPort() + "/secret?key=secret");
    }

    void answer(Integer... inTurn) {
        answers.addAll(List.of(inTurn));
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        requests.add(new Request(
                exchange.getRequestMethod(),
                exchange.getRequestURI().toString(),
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
        int answer = answers.isEmpty() ? 200 : answers.remove();
        switch (answer) {
            case SILENCE -> {}
            case HANG_UP -> exchange.close();
            case ENDLESS_BODY -> {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().flush();
            }
            default -> {
                exchange.getResponseHeaders().add("Location", "/elsewhere");
                exchange.sendResponseHeaders(answer, -1);
                exchange.close();
            }
        }
    }
}
