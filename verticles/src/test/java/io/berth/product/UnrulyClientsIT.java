package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.objects;
import static io.berth.product.WebClient.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Limits;
import io.berth.config.Home;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.grpc.common.GrpcStatus;
import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Web pages, and programs that send too much or the wrong thing or read too little. After each the node is well. */
@Lengthy
class UnrulyClientsIT extends SharedNode {
    private WebClient owner;

    @BeforeAll
    void connect() {
        owner = WebClient.ownerOf(machine);
    }

    @AfterEach
    void nodeStillRunsJobsAndHasLoggedNoFault() throws IOException {
        assertThat(owner.awaitEnd(owner.submit("{'command': 'true'}")).getString("state"))
                .isEqualTo("COMPLETED");
        assertThat(Files.readString(Home.at(machine.home).daemonLog())).doesNotContain("SEVERE", "Exception");
    }

    @Test
    void pageFromElsewhereIsRefusedEvenWithAToken() throws Exception {
        String elsewhere = "http://127.0.0.1:1";

        assertThat(owner.send("POST", "/api/v1/ListJobs", "{}", "origin", elsewhere)
                        .statusCode())
                .isEqualTo(403);
        assertThat(owner.send("POST", "/session", "{}", "origin", elsewhere).statusCode())
                .isEqualTo(403);
        assertThat(statusLine(handshake() + "Origin: " + elsewhere + "\r\n\r\n"))
                .contains("403");
        assertThat(statusLine(handshake() + "Origin: http://" + owner.address() + "\r\n\r\n"))
                .contains("101");
        try (GrpcCaller grpc = new GrpcCaller(machine)) {
            GrpcCaller.Answer answer = grpc.call(
                    "berth.v1.Berth/ListJobs",
                    new byte[0],
                    Map.of("authorization", "Bearer " + owner.token(), "origin", elsewhere));
            assertThat(answer.message()).startsWith("FORBIDDEN: a page from");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "/, rebound.example, 403",
        "/ws, rebound.example, 403",
        "/metrics, rebound.example, 403",
        "/health, rebound.example, 200",
        "/session, localhost, 200",
        "/session, test-node, 200",
        "/api/v1/ListJobs, localhost, 405",
        "/../token, localhost, 404",
        "/%zz, localhost, 400",
        "/session?key=%zz, localhost, 400",
        "/session, a b, 400"
    })
    void requestIsAnsweredByItsPathAndHost(String path, String host, String status) throws IOException {
        assertThat(statusLine("GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n"))
                .contains(status);
    }

    @Test
    void badRequestOverHttpGetsItsCause() {
        assertThat(owner.post("Submit", "{\"command\": ").body()).contains("BAD_REQUEST", "not valid JSON");
        assertThat(owner.post("Sumbit", "{}").body()).contains("NOT_FOUND", "Did you mean 'Submit'?");
        assertThat(owner.post("Watch", "{}").body()).contains("is a stream");
        assertThat(owner.send("GET", "/ws", "").body()).contains("handshake");
        assertThat(owner.post("Submit", " ".repeat(Limits.JSON_BYTES + 1)).statusCode())
                .isEqualTo(413);
        assertThat(owner.post(
                                "SubmitBatch",
                                JsonObject.of("requests", Collections.nCopies(1001, Map.of()))
                                        .encode())
                        .body())
                .contains("TOO_LARGE", "1000");
    }

    @Test
    void badMessagesGetJsonRpcsErrorsAndTheSocketGoesOn() {
        Map<String, Integer> numbers = Map.of(
                "{'jsonrpc': '2.0', 'id': 1",
                -32700,
                "[".repeat(100_000),
                -32700,
                "[]",
                -32600,
                "7",
                -32600,
                "{'id': 1, 'method': 'ListJobs'}",
                -32600,
                "{'jsonrpc': '2.0', 'id': {}, 'method': 'ListJobs'}",
                -32600,
                "{'jsonrpc': '2.0', 'id': 1, 'method': 'Nothing'}",
                -32601,
                "{'jsonrpc': '2.0', 'id': 1, 'method': 'GetJob', 'params': ['1']}",
                -32602,
                "{'jsonrpc': '2.0', 'id': 1, 'method': 'GetJob', 'params': {'id': 'x'}}",
                -32602,
                "{'jsonrpc': '2.0', 'id': 1, 'method': 'rpc.cancel'}",
                -32602);
        try (RpcClient socket = owner.connect()) {
            numbers.forEach((text, number) -> assertThat(((JsonObject) socket.exchange(text.replace('\'', '"')))
                            .getJsonObject("error")
                            .getInteger("code"))
                    .as(text)
                    .isEqualTo(number));

            String batch =
                    "[{'jsonrpc': '2.0', 'id': 'a', 'method': 'GetCaller'}, {'jsonrpc': '2.0', 'method': 'GetCaller'}, 1]";
            List<JsonObject> answers = objects((JsonArray) socket.exchange(batch.replace('\'', '"')));
            assertThat(answers)
                    .extracting(answer -> answer.getString("id") + " " + answer.containsKey("result"))
                    .containsExactly("a true", "null false");
            assertThat(socket.exchange("[{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"Watch\"}]")
                            .toString())
                    .contains("-32600", "by itself");
        }
    }

    @Test
    void messageOverTheLimitClosesItsSocketWithTheReason() throws Exception {
        try (RpcClient socket = owner.connect()) {
            socket.send(" ".repeat(Limits.JSON_BYTES + 1));

            assertThat(socket.closed.get(1, TimeUnit.MINUTES)).startsWith("1009 ");
        }
    }

    @Test
    void frameThatBreaksTheProtocolIsAnsweredWithACloseFrame() throws IOException {
        try (Socket socket = owner.dial()) {
            socket.getOutputStream().write((handshake() + "\r\n").getBytes(UTF_8));
            DataInputStream from = new DataInputStream(socket.getInputStream());
            for (int lastFour = 0; lastFour != 0x0d0a0d0a; ) {
                lastFour = lastFour << 8 | from.readUnsignedByte();
            }

            // Unmasked, and with an opcode that is reserved.
            socket.getOutputStream().write(new byte[] {(byte) 0x83, 0});

            assertThat(from.readUnsignedShort() >> 8).isEqualTo(0x88);
            assertThat(from.readUnsignedShort()).isEqualTo(1002);
        }
    }

    @Test
    void grpcCallOfAnUnknownMethodOrEncodingGetsAStatus() throws Exception {
        try (GrpcCaller grpc = new GrpcCaller(machine)) {
            assertThat(grpc.call("berth.v1.Berth/Nothing", new byte[0], Map.of())
                            .status())
                    .isEqualTo(GrpcStatus.UNIMPLEMENTED);
        }
        String request =
                "POST /berth.v1.Berth/Submit HTTP/1.1\r\nHost: node\r\nContent-Type: application/grpc-web\r\nConnection: close\r\ngrpc-encoding: zstd\r\n\r\n";
        try (Socket socket =
                new Socket(machine.endpoint().host(), machine.endpoint().grpcPort())) {
            socket.getOutputStream().write(request.getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .contains("grpc-status: 3", "only with gzip");
        }
    }

    @Test
    void grpcRequestThatIsSmallButWouldBeHugeInMemoryIsRefused() throws Exception {
        byte[] emptyRequests = new byte[1_000_000];
        IntStream.range(0, emptyRequests.length / 2).forEach(at -> emptyRequests[2 * at] = 0x0a);
        try (GrpcCaller grpc = new GrpcCaller(machine)) {
            assertThat(grpc.call(
                                    "berth.v1.Berth/SubmitBatch",
                                    emptyRequests,
                                    Map.of("authorization", "Bearer " + owner.token()))
                            .message())
                    .contains("TOO_LARGE", "fields");
            assertThat(grpc.call("grpc.health.v1.Health/Watch", emptyRequests, Map.of())
                            .message())
                    .contains("TOO_LARGE", "1024 bytes");
        }
    }

    @Test
    void socketHasALimitOfOpenCallsWhichCancellingFrees() {
        String held = owner.submit("{'command': 'true', 'hold': true}");
        try (RpcClient socket = owner.connect()) {
            IntStream.range(0, Limits.CALLS_PER_CONNECTION)
                    .forEach(any -> socket.begin("StreamLogs", JsonObject.of("id", held, "follow", true)));

            assertThat(socket.call("GetCaller", json("{}")).encode()).contains("UNAVAILABLE", "1024 open calls");
            socket.call("rpc.cancel", JsonObject.of("id", 1));
            assertThat(socket.call("GetCaller", json("{}")).containsKey("result"))
                    .isTrue();
        }
    }

    @Test
    void connectionOverTheLimitIsToldWhy() throws IOException {
        List<Socket> idle = new ArrayList<>();
        try {
            for (int opened = 0; opened < Limits.CONNECTIONS; opened++) {
                idle.add(owner.dial());
            }
            assertThat(statusLine("GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"))
                    .contains("503");
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
        eventually(() ->
                statusLine("GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n").contains("200"));
    }

    @Test
    void fiveHundredWatchersAndAStalledLogReaderLeaveSubmissionsWorkingAndMissNothing() {
        String noisy = owner.awaitEnd(owner.submit("{'command': 'head -c 60000000 /dev/zero'}"))
                .getString("id");
        List<RpcClient> watchers = new ArrayList<>();
        try (RpcClient stalled = owner.connect()) {
            stalled.stopReading();
            int log = stalled.begin("StreamLogs", JsonObject.of("id", noisy));
            IntStream.range(0, 500).forEach(any -> watchers.add(owner.connect()));
            watchers.forEach(watcher -> watcher.begin("Watch", json("{'user': 'crowd', 'withoutNodes': true}")));
            eventually(() -> watchers.stream().noneMatch(watcher -> watcher.received.isEmpty()));

            Map<String, String> completed = IntStream.range(0, 10)
                    .mapToObj(any -> owner.submit("{'command': 'true', 'user': 'crowd'}"))
                    .collect(toMap(id -> id, id -> "COMPLETED"));

            eventually(() ->
                    watchers.stream().allMatch(watcher -> watcher.statesIn(1).equals(completed)));
            stalled.readAgain();
            stalled.answerTo(log);
            assertThat(stalled.messagesOf(log).stream()
                            .mapToLong(chunk -> Base64.getDecoder().decode(chunk.getString("data")).length)
                            .sum())
                    .isEqualTo(60_000_000);
        } finally {
            watchers.forEach(RpcClient::close);
        }
    }

    @Test
    void clientWhoseUnreadAnswersPassTheBudgetIsDropped() throws IOException {
        String wordy = owner.submit("{'command': ': " + "x".repeat(250_000) + "', 'hold': true}");
        try (RpcClient greedy = owner.connect()) {
            greedy.stopReading();

            try {
                IntStream.range(0, 1000).forEach(any -> greedy.begin("GetJob", JsonObject.of("id", wordy)));
            } catch (CompletionException droppedAlready) {
                assertThat(droppedAlready).hasCauseInstanceOf(IOException.class);
            }

            eventually(() -> greedy.socket
                    .sendPong(ByteBuffer.allocate(0))
                    .handle((sent, failure) -> failure != null)
                    .join());
        } finally {
            owner.call("CancelJob", JsonObject.of("id", wordy));
        }
    }

    private String handshake() {
        return "GET /ws HTTP/1.1\r\nHost: " + owner.address() + "\r\nAuthorization: Bearer " + owner.token()
                + "\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    }

    private String statusLine(String request) throws IOException {
        try (Socket socket = owner.dial()) {
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }
}
