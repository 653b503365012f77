package io.berth.product;

import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Message;
import io.berth.api.Limits;
import io.berth.api.v1.Job;
import io.berth.api.v1.ListJobsRequest;
import io.berth.api.v1.ListJobsResponse;
import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import io.berth.product.GrpcCaller.Answer;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import io.vertx.grpc.common.GrpcStatus;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The node as a program sees it: gRPC over HTTP/2, and plain HTTP. */
class NetworkIT extends SharedNode {
    private GrpcCaller grpc;

    @BeforeAll
    void openClient() {
        grpc = new GrpcCaller(machine);
    }

    @AfterAll
    void closeClient() {
        grpc.close();
    }

    @Test
    void everyMethodInTheContractIsServedAndNeedsTheToken() throws Exception {
        List<MethodDescriptor> methods =
                Job.getDescriptor().getFile().findServiceByName("Berth").getMethods();

        assertThat(methods).isNotEmpty();
        for (MethodDescriptor method : methods) {
            for (String header : List.of("", "Bearer ", "Bearer wrong")) {
                assertThat(await(call(method.getName(), header, new byte[0])).status())
                        .as("%s with '%s'", method.getName(), header)
                        .isEqualTo(GrpcStatus.UNAUTHENTICATED);
            }
        }
        machine.berth(Map.of("BERTH_TOKEN", "wrong"), "jobs").isRefused("UNAUTHENTICATED", "BERTH_TOKEN");
    }

    @Test
    void oneKeyMakesOneJobAtOnceAfterItEndsAndAfterACrash() throws Exception {
        SubmitRequest request =
                SubmitRequest.newBuilder().setCommand("true").setKey("retried").build();
        List<Future<Answer>> copies =
                IntStream.range(0, 20).mapToObj(copy -> call("Submit", request)).toList();
        String id = id(copies.get(0));

        for (Future<Answer> copy : copies) {
            assertThat(id(copy)).isEqualTo(id);
        }
        machine.berth("wait", id).succeeds();
        machine.killDaemon();
        machine.start();
        assertThat(id(call("Submit", request))).isEqualTo(id);
        assertThat(await(call("Submit", request.toBuilder().setCommand("false").build()))
                        .message())
                .contains("KEY_REUSED");
    }

    @Test
    void oversizedAndMalformedRequestsAreRefusedAndTheNodeStaysWell() throws Exception {
        SubmitRequest huge = SubmitRequest.newBuilder()
                .setCommand("x".repeat(Limits.REQUEST_BYTES))
                .build();

        assertThat(await(call("Submit", huge)).message()).contains("TOO_LARGE", Integer.toString(Limits.REQUEST_BYTES));
        assertThat(await(call("Submit", bearer(), new byte[] {-1, -1, -1})).message())
                .contains("BAD_REQUEST");
        machine.berth("run", "true").succeeds();
    }

    @Test
    void pagesHoldLiveAndEndedJobsOnceEachInOrder() throws Exception {
        List<String> submitted = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            SubmitRequest.Builder request =
                    SubmitRequest.newBuilder().setUser("pager").setCommand("true");
            submitted.add(id(call("Submit", request.setGpus(i % 3 == 0 ? 0 : 99).build())));
        }

        List<String> listed = new ArrayList<>();
        ListJobsRequest.Builder next =
                ListJobsRequest.newBuilder().setUser("pager").setPageSize(3);
        do {
            ListJobsResponse page = ListJobsResponse.parseFrom(
                    await(call("ListJobs", next.build())).body().getBytes());
            assertThat(page.getJobsCount()).isLessThanOrEqualTo(3);
            page.getJobsList().forEach(job -> listed.add(job.getId()));
            next.setPageToken(page.getNextPageToken());
        } while (!next.getPageToken().isEmpty());

        assertThat(listed).isEqualTo(submitted);
    }

    @Test
    void healthAndReadinessNeedNoToken() throws Exception {
        machine.submit("--gpus", "99", gate("never"));

        assertThat(get("/health").getMap()).isEqualTo(Map.of("status", "ok"));
        assertThat(get("/ready").getMap())
                .isEqualTo(Map.of(
                        "status",
                        "ready",
                        "members",
                        1,
                        "draining",
                        false,
                        "queue_depth",
                        machine.list("jobs", "-s", "queued").size()));
    }

    @Test
    void daemonHasFourListenersAllOnLoopbackAndNoDatagramSocket() throws Exception {
        String pid = Long.toString(machine.endpoint().pid());
        String descriptors =
                machine.shell("ls -l /proc/" + pid + "/fd || true").succeeds().stdout();
        List<String> listeners = new ArrayList<>();

        for (String table : List.of("tcp", "tcp6", "udp", "udp6")) {
            Path file = Path.of("/proc", pid, "net", table);
            for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
                List<String> columns = List.of(line.strip().split("\\s+"));
                if (descriptors.contains("socket:[" + columns.get(9) + "]")
                        && (table.startsWith("udp") || columns.get(3).equals("0A"))) {
                    listeners.add(table + " " + columns.get(1));
                }
            }
        }

        assertThat(listeners).hasSize(4).allMatch(socket -> socket.matches("tcp6? (0{16}FFFF0000)?0100007F:.*"));
    }

    private JsonObject get(String path) throws Exception {
        URI uri = URI.create("http://127.0.0.1:" + machine.endpoint().httpPort() + path);
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
        return new JsonObject(Buffer.buffer(connection.getInputStream().readAllBytes()));
    }

    private String bearer() {
        return "Bearer " + machine.token();
    }

    private Future<Answer> call(String method, Message request) {
        return call(method, bearer(), request.toByteArray());
    }

    private Future<Answer> call(String method, String authorization, byte[] body) {
        return grpc.begin(
                "berth.v1.Berth/" + method,
                body,
                authorization.isEmpty() ? Map.of() : Map.of("authorization", authorization.strip()));
    }

    private static String id(Future<Answer> submission) throws Exception {
        Answer answer = await(submission);
        assertThat(answer.status()).as(answer.message()).isEqualTo(GrpcStatus.OK);
        return SubmitResponse.parseFrom(answer.body().getBytes()).getId();
    }

    private static Answer await(Future<Answer> answer) throws Exception {
        return answer.toCompletionStage().toCompletableFuture().get(1, TimeUnit.MINUTES);
    }
}
