package io.berth.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.v1.Activity;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

/** A node as a monitoring system sees it. */
record Observer(Machine machine, String host) {
    private static final int FRAME_HEADER_BYTES = 5;

    Observer(Machine machine) {
        this(machine, "127.0.0.1");
    }

    String scrape() throws IOException {
        HttpURLConnection connection = open(machine.endpoint().httpPort(), "/metrics");
        assertThat(connection.getContentType()).startsWith("text/plain; version=0.0.4");
        return read(connection.getInputStream());
    }

    /** By name and labels, as they are written. */
    Map<String, Double> metrics() throws IOException {
        return scrape().lines()
                .filter(line -> !line.startsWith("#"))
                .collect(toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))));
    }

    /** The body, with the status code added as {@code code}. */
    JsonObject ready() throws IOException {
        HttpURLConnection connection = open(machine.endpoint().httpPort(), "/ready");
        int code = connection.getResponseCode();
        return new JsonObject(read(code == 200 ? connection.getInputStream() : connection.getErrorStream()))
                .put("code", code);
    }

    /** Asks over gRPC-Web, and so with an empty frame. */
    List<Activity.Sample> activity() throws IOException {
        HttpURLConnection connection = open(machine.endpoint().grpcPort(), "/berth.v1.Berth/GetActivity");
        String token = Files.readString(machine.home.resolve("token")).strip();
        connection.setRequestProperty("authorization", "Bearer " + token);
        connection.setRequestProperty("content-type", "application/grpc-web+proto");
        connection.setDoOutput(true);
        connection.getOutputStream().write(new byte[FRAME_HEADER_BYTES]);
        try (InputStream answer = connection.getInputStream()) {
            assertThat(connection.getHeaderField("grpc-message")).isNull();
            int length = ByteBuffer.wrap(answer.readNBytes(FRAME_HEADER_BYTES)).getInt(1);
            return Activity.parseFrom(answer.readNBytes(length)).getSamplesList();
        }
    }

    private HttpURLConnection open(int port, String path) throws IOException {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create("http://" + host + ":" + port + path).toURL().openConnection(Proxy.NO_PROXY);
        connection.setReadTimeout(30_000);
        return connection;
    }

    private static String read(InputStream body) throws IOException {
        try (body) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}
