package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import io.vertx.grpc.common.GrpcStatus;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Calls a node as Tasch's clients do. */
final class TaschClient implements AutoCloseable {
    record Reply(GrpcStatus status, String message, List<Wire> messages) {
        List<Wire> succeeds() {
            assertThat(status).as(message).isEqualTo(GrpcStatus.OK);
            return messages;
        }

        void isRefused(GrpcStatus expected, String words) {
            assertThat(status).as(message).isEqualTo(expected);
            assertThat(message).contains(words);
        }
    }

    private final GrpcCaller grpc;
    private final Map<String, String> headers;

    /** The token may be empty. */
    TaschClient(Machine machine, String token) {
        grpc = new GrpcCaller(machine);
        headers = token.isEmpty() ? Map.of() : Map.of("authorization", "Bearer " + token);
    }

    static Wire job(String requirement, String command) {
        return Wire.of(1, requirement).with(2, command);
    }

    String submit(Wire job) {
        return ask("SubmitJob", job).text(1);
    }

    Wire status(String id) {
        return ask("GetJobStatus", Wire.of(1, id));
    }

    Wire await(String id, String state) {
        Machine.eventually(() -> status(id).text(2).equals(state));
        return status(id);
    }

    List<Wire> list(String filter) {
        return ask("ListJobs", Wire.of(1, filter)).messages(1);
    }

    Wire ask(String method, Wire request) {
        return Iterables.getOnlyElement(call(method, request).succeeds());
    }

    Reply call(String method, Wire request) {
        return begin(method, request, new CopyOnWriteArrayList<>()).join();
    }

    /** Adds each message to the list as it comes. */
    CompletableFuture<Reply> begin(String method, Wire message, List<Wire> received) {
        return grpc.begin(
                        "v1.SchedulerService/" + method,
                        message.fields().toByteArray(),
                        headers,
                        each -> received.add(Wire.parse(ByteString.copyFrom(each.getBytes()))))
                .map(answer -> new Reply(answer.status(), answer.message(), received))
                .timeout(1, TimeUnit.MINUTES)
                .toCompletionStage()
                .toCompletableFuture();
    }

    @Override
    public void close() {
        grpc.close();
    }
}
