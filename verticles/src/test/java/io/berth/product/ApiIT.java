package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.objects;
import static io.berth.product.WebClient.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.util.JsonFormat;
import io.berth.api.UserToken;
import io.berth.api.v1.GetJobRequest;
import io.berth.api.v1.Job;
import io.berth.config.Home;
import io.grpc.health.v1.HealthCheckResponse;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import io.vertx.grpc.common.GrpcStatus;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The API's methods, as programs call them. */
class ApiIT extends SharedNode {
    private WebClient owner;

    @BeforeAll
    void connect() {
        owner = WebClient.ownerOf(machine);
    }

    @Test
    void allThreeWaysInGiveTheSameJobAndTheCommandLinesError() throws Exception {
        try (RpcClient socket = owner.connect();
                GrpcCaller grpc = new GrpcCaller(machine)) {
            JsonObject answer = socket.call("Submit", json("{'argv': ['echo', 'hello'], 'gpus': 1}"));
            String id = answer.getJsonObject("result").getString("id");
            JsonObject overHttp = owner.awaitEnd(id);
            Map<String, String> token = Map.of("authorization", "Bearer " + owner.token());
            Job overGrpc = Job.parseFrom(grpc.call(
                            "berth.v1.Berth/GetJob",
                            GetJobRequest.newBuilder().setId(id).build().toByteArray(),
                            token)
                    .body()
                    .getBytes());

            assertThat(overHttp.getString("state")).isEqualTo("COMPLETED");
            assertThat(socket.call("GetJob", JsonObject.of("id", id)).getJsonObject("result"))
                    .isEqualTo(overHttp);
            assertThat(new JsonObject(JsonFormat.printer()
                            .alwaysPrintFieldsWithNoPresence()
                            .print(overGrpc)))
                    .isEqualTo(overHttp);

            HttpResponse<String> refused = owner.post("GetJob", "{\"id\": \"999999\"}");
            String sentence =
                    new JsonObject(refused.body()).getJsonObject("error").getString("message");
            assertThat(refused.statusCode()).isEqualTo(404);
            machine.berth("status", "999999").isRefused("NOT_FOUND: " + sentence);
            assertThat(socket.call("GetJob", json("{'id': '999999'}")).getJsonObject("error"))
                    .isEqualTo(JsonObject.of(
                            "code", -32005, "message", sentence, "data", JsonObject.of("code", "NOT_FOUND")));
            assertThat(grpc.call(
                            "berth.v1.Berth/GetJob",
                            GetJobRequest.newBuilder().setId("999999").build().toByteArray(),
                            token))
                    .isEqualTo(new GrpcCaller.Answer(GrpcStatus.NOT_FOUND, "NOT_FOUND: " + sentence, Buffer.buffer()));
        }
    }

    @Test
    void everyMethodNeedsATokenAndOnlyHealthDoesNot() throws Exception {
        try (GrpcCaller grpc = new GrpcCaller(machine)) {
            for (MethodDescriptor method :
                    Job.getDescriptor().getFile().findServiceByName("Berth").getMethods()) {
                assertThat(owner.as(null).post(method.getName(), "{}").statusCode())
                        .as(method.getName())
                        .isEqualTo(401);
            }
            assertThat(grpc.call("grpc.reflection.v1.ServerReflection/ServerReflectionInfo", new byte[0], Map.of())
                            .status())
                    .isEqualTo(GrpcStatus.UNAUTHENTICATED);
            assertThat(HealthCheckResponse.parseFrom(grpc.call("grpc.health.v1.Health/Check", new byte[0], Map.of())
                                    .body()
                                    .getBytes())
                            .getStatus())
                    .isEqualTo(HealthCheckResponse.ServingStatus.SERVING);
        }
        assertThatThrownBy(() -> owner.as(null).connect()).hasMessageContaining("WebSocketHandshakeException");
        assertThat(owner.as("wrong").send("GET", "/ws", "").statusCode()).isEqualTo(401);
    }

    @Test
    void anyoneMayListThePoolsAndOnlyAnAdminResumesOne() {
        WebClient user =
                owner.as(owner.call("CreateToken", json("{'user': 'ann'}")).getString("bearer"));

        assertThat(user.call("ListPools", JsonObject.of())).isEqualTo(json("{'pools': []}"));
        assertThat(user.post("ResumePool", "{\"name\": \"hpc\"}").statusCode()).isEqualTo(403);
        assertThat(owner.post("ResumePool", "{\"name\": \"hpc\"}").body()).contains("NOT_FOUND", "'hpc'");
    }

    @Test
    void batchKeepsItsOrderGoesOnPastARefusalAndIsSafeToRepeat() {
        JsonObject batch = json("""
                {'requests': [{'command': 'a', 'hold': true, 'key': 'batch-1'}, {'command': 'b', 'require': 'ad.gpu_cout > 0'},
                              {'command': 'c', 'hold': true}, {'command': 'd', 'hold': true, 'key': 'batch-2'}]}""");

        List<JsonObject> results = objects(owner.call("SubmitBatch", batch).getJsonArray("results"));
        List<JsonObject> again = objects(owner.call("SubmitBatch", batch).getJsonArray("results"));

        assertThat(results.get(1).getJsonObject("error").encode()).contains("BAD_REQUIREMENT", "gpu_count");
        assertThat(Stream.of(0, 2, 3)
                        .map(at -> Long.parseLong(
                                results.get(at).getJsonObject("response").getString("id"))))
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(List.of(again.get(0), again.get(3))).containsExactly(results.get(0), results.get(3));
    }

    @Test
    void listsArePagedFilteredAndInTheOrderAsked() {
        List<String> ids = Stream.of(20, 5, 10)
                .map(priority ->
                        owner.submit("{'command': 'true', 'name': 'listed', 'gpus': 99, 'priority': " + priority + "}"))
                .toList();
        String ended = owner.awaitEnd(owner.submit("{'command': 'true', 'name': 'listed'}"))
                .getString("id");

        for (boolean all : List.of(false, true)) {
            JsonObject request = json("{'search': 'LISTED', 'newestFirst': true, 'pageSize': 3}")
                    .put("all", all);
            JsonObject first = owner.call("ListJobs", request);
            JsonObject second = owner.call("ListJobs", request.put("pageToken", first.getString("nextPageToken")));
            assertThat(idsOf(first, "jobs")).containsExactly(ended, ids.get(2), ids.get(1));
            assertThat(idsOf(second, "jobs")).containsExactly(ids.get(0));
            assertThat(second.getString("nextPageToken")).isEmpty();

            try (RpcClient socket = owner.connect()) {
                int stream =
                        socket.begin("StreamJobs", request.put("pageToken", "").put("pageSize", 2));
                socket.answerTo(stream);
                assertThat(socket.messagesOf(stream))
                        .map(page -> idsOf(page, "jobs"))
                        .containsExactly(List.of(ended, ids.get(2)), List.of(ids.get(1), ids.get(0)));
            }
        }
        JsonObject queue = owner.call("ListQueue", json("{'search': 'listed', 'offset': 1}"));
        assertThat(idsOf(queue, "jobs")).containsExactly(ids.get(2), ids.get(0));
        assertThat(queue.getInteger("total")).isEqualTo(3);
        assertThat(queue.getInteger("nextOffset")).isZero();
        assertThat(owner.call("ListQueue", json("{'search': 'listed', 'pageSize': 2}"))
                        .getInteger("nextOffset"))
                .isEqualTo(2);
        assertThat(queue.getJsonArray("jobs").getJsonObject(0).getString("reason"))
                .contains("99 GPUs");
        assertThat(idsOf(owner.call("ListJobs", JsonObject.of("ids", List.of(ended, "999999", ids.get(0)))), "jobs"))
                .containsExactly(ids.get(0), ended);
    }

    @Test
    void failedTasksOfAnArrayAreListedAndItsSubmissionRunsAgain() {
        String id = owner.submit(
                "{'command': 'exit $((BERTH_TASK_INDEX % ODD))', 'env': {'ODD': '2'}, 'array': {'last': 5}, 'retries': 0}");
        owner.awaitEnd(id);

        JsonObject request = json("{'states': ['FAILED'], 'pageSize': 2}").put("id", id);
        JsonObject first = owner.call("ListTasks", request);
        assertThat(idsOf(first, "tasks")).containsExactly(id + ".1", id + ".3");
        assertThat(idsOf(owner.call("ListTasks", request.put("pageToken", first.getString("nextPageToken"))), "tasks"))
                .containsExactly(id + ".5");
        assertThat(owner.asUser("bob")
                        .post("GetSubmission", JsonObject.of("id", id).encode())
                        .statusCode())
                .isEqualTo(403);
        String again = owner.call("Submit", owner.call("GetSubmission", JsonObject.of("id", id)))
                .getString("id");
        assertThat(owner.awaitEnd(again).getJsonObject("tasks").getInteger("completed"))
                .isEqualTo(3);
    }

    @Test
    void requirementIsHeldAgainstEachNodeClauseByClause() {
        assertThat(owner.call("MatchNodes", json("{'require': 'ad.gpu_count >= 2 && ad.gpu_count >= 8'}")))
                .isEqualTo(json("{'nodes': [{'node': '" + Machine.NAME
                        + "', 'meets': false, 'unmet': ['ad.gpu_count >= 8']}]}"));
    }

    @Test
    void watchBeginsWithWhatIsLiveFollowsItAndResumesWhereItWasCancelled() {
        String before = owner.submit("{'command': 'true', 'hold': true, 'user': 'watched'}");
        try (RpcClient socket = owner.connect()) {
            int watch = socket.begin("Watch", json("{'user': 'watched'}"));
            eventually(() -> socket.messagesOf(watch).stream().anyMatch(event -> !event.getBoolean("snapshot")));
            assertThat(socket.statesIn(watch)).isEqualTo(Map.of(before, "QUEUED"));

            owner.call("UpdateJob", JsonObject.of("id", before, "held", false));
            owner.call("DrainNode", JsonObject.of("name", Machine.NAME, "reason", "watched"));
            eventually(() -> socket.messagesOf(watch).toString().contains("DRAINING"));
            owner.call("ResumeNode", JsonObject.of("name", Machine.NAME));
            eventually(() -> socket.statesIn(watch).equals(Map.of(before, "COMPLETED")));
            socket.call("rpc.cancel", JsonObject.of("id", watch));
            assertThat(socket.answerTo(watch).getJsonObject("result")).isEmpty();
            List<JsonObject> events = socket.messagesOf(watch);

            String meanwhile = owner.awaitEnd(owner.submit("{'command': 'true', 'user': 'watched'}"))
                    .getString("id");
            int resumed = socket.begin(
                    "Watch",
                    JsonObject.of(
                            "user",
                            "watched",
                            "resume",
                            events.get(events.size() - 1).getString("cursor")));
            eventually(() -> socket.statesIn(resumed).equals(Map.of(meanwhile, "COMPLETED")));
            assertThat(socket.messagesOf(watch)).isEqualTo(events);
        }
    }

    @Test
    void logResumesFromAnOffsetAndAPacedOneSkipsToTheEndAndSaysSo() {
        String id = owner.awaitEnd(owner.submit("{'command': 'seq 1000000'}")).getString("id");
        try (RpcClient socket = owner.connect()) {
            int resumed = socket.begin(
                    "StreamLogs",
                    json("{'resume': {'attempt': 1, 'stdoutOffset': 6888881}}").put("id", id));
            int paced = socket.begin("StreamLogs", JsonObject.of("id", id, "maxBytesPerSecond", 1 << 20));
            socket.answerTo(resumed);
            socket.answerTo(paced);

            assertThat(textOf(socket.messagesOf(resumed))).isEqualTo("999999\n1000000\n");
            assertThat(textOf(socket.messagesOf(paced)))
                    .startsWith("1\n2\n")
                    .endsWith("\n1000000\n")
                    .hasSize((16 << 10) + (1 << 20));
            assertThat(socket.messagesOf(paced))
                    .extracting(chunk -> chunk.getString("notice"))
                    .contains("skipped 5823936 bytes to keep up with job " + id);
        }
    }

    @Test
    void daemonsLogSaysWhoChangedWhatAndNothingOfReadsOrSecrets() throws IOException {
        WebClient ada = owner.asUser("ada");
        String id = ada.submit("{'command': 'true', 'hold': true, 'env': {'KEY': 'hunter2'}}");
        ada.call("GetJob", JsonObject.of("id", id));
        owner.call("CancelJob", JsonObject.of("id", id));

        String log = Files.readString(Home.at(machine.home).daemonLog());
        assertThat(log.lines()
                        .filter(line -> line.matches(".* job " + id + "\\b.*"))
                        .map(line -> line.split(" ", 3)[2]))
                .containsExactly(
                        "ada (token "
                                + UserToken.parse(ada.token()).orElseThrow().id() + ", 127.0.0.1) submitted job " + id,
                        System.getProperty("user.name") + " (the owner's token, 127.0.0.1) cancelled job " + id
                                + " of ada");
        assertThat(log).doesNotContain("hunter2", ada.token(), owner.token());
    }

    @Test
    void linkSignsOneBrowserInUntilItsTokenIsRevoked() throws Exception {
        String token = owner.asUser("grace").token();
        String link = machine.berth(Map.of("BERTH_TOKEN", token), "ui", "--no-open")
                .succeeds()
                .stdout()
                .strip();
        assertThat(link).startsWith("http://" + owner.address() + "/#/sign-in?code=");
        String code =
                JsonObject.of("code", link.substring(link.indexOf('=') + 1)).encode();
        WebClient browser = owner.as(null);

        HttpResponse<String> signedIn = browser.send("POST", "/session", code);

        String setCookie = signedIn.headers().firstValue("set-cookie").orElseThrow();
        String cookie = setCookie.substring(0, setCookie.indexOf(';'));
        String key = "?key=" + new JsonObject(signedIn.body()).getString("key");
        assertThat(setCookie)
                .containsIgnoringCase("HttpOnly")
                .contains("SameSite=Strict")
                .doesNotContain(token);
        assertThat(browser.send("POST", "/session", code).statusCode()).isEqualTo(401);
        assertThat(browser.send("GET", "/session", "", "cookie", cookie).body()).contains("\"signedIn\":false");
        assertThat(browser.send("GET", "/session" + key, "").body()).contains("\"signedIn\":false");
        try (RpcClient socket = browser.connect("/ws" + key, "cookie", cookie, "origin", "http://" + owner.address())) {
            assertThat(socket.call("GetCaller", json("{}")).getJsonObject("result"))
                    .isEqualTo(JsonObject.of("user", "grace", "admin", false, "node", Machine.NAME));

            owner.call(
                    "RevokeToken",
                    JsonObject.of("id", UserToken.parse(token).orElseThrow().id()));

            assertThat(socket.closed.get(1, TimeUnit.MINUTES)).startsWith("1008 UNAUTHENTICATED");
        }
    }

    @Test
    void eachAddressOfANodeHasACookieOfItsOwnSoThatOneSignInDoesNotEndAnother() {
        String token = JsonObject.of("token", owner.token()).encode();

        assertThat(Stream.of("127.0.0.1", "localhost")
                        .map(host -> new WebClient(
                                        host + ":" + machine.endpoint().httpPort(), null)
                                .send("POST", "/session", token))
                        .map(answer -> answer.headers()
                                .firstValue("set-cookie")
                                .orElseThrow()
                                .replaceFirst("=.*", "")))
                .doesNotHaveDuplicates();
    }

    @Test
    void desktopIsGivenTheLinkInAPrivateFileAndNotOnACommandLine() throws IOException {
        machine.write("bin/xdg-open", "#!/bin/sh\necho \"$1 $(stat -c %a \"$1\") $(cat \"$1\")\" > opened\n")
                .toFile()
                .setExecutable(true);

        String link = machine.shell("DISPLAY=:0 PATH=$PWD/bin:$PATH $BERTH ui")
                .succeeds()
                .stdout()
                .strip();

        assertThat(machine.awaitFile("opened"))
                .startsWith(Home.at(machine.home).signInPage() + " 600 ")
                .contains("url=" + link);
    }

    private static List<String> idsOf(JsonObject page, String field) {
        return objects(page.getJsonArray(field)).stream()
                .map(job -> job.getString("id"))
                .toList();
    }

    private static String textOf(List<JsonObject> chunks) {
        return chunks.stream()
                .map(chunk -> new String(Base64.getDecoder().decode(chunk.getString("data")), UTF_8))
                .collect(joining());
    }
}
