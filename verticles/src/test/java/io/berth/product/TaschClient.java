package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import io.berth.config.Endpoint;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.SocketAddress;
import io.vertx.grpc.client.GrpcClient;
import io.vertx.grpc.client.GrpcClientOptions;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.common.ServiceName;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** Calls a node as Tasch's clients do: in plaintext, and taking no message over 4 MiB. */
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

    private final Vertx vertx = Vertx.vertx();
    private final GrpcClient client = GrpcClient.client(vertx, new GrpcClientOptions().setMaxMessageSize(4 << 20));
    private final Machine machine;
    private final String token;

    /** The token may be empty. */
    TaschClient(Machine machine, String token) {
        this.machine = machine;
        this.token = token;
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
        Endpoint endpoint = machine.endpoint();
        Promise<Reply> reply = Promise.promise();
        vertx.runOnContext(ready -> client.request(
                        SocketAddress.inetSocketAddress(endpoint.grpcPort(), endpoint.host()))
                .compose(request -> {
                    request.serviceName(ServiceName.create("v1", "SchedulerService"))
                            .methodName(method);
                    if (!token.isEmpty()) {
                        request.headers().set("authorization", "Bearer " + token);
                    }
                    request.end(Buffer.buffer(message.fields().toByteArray()));
                    return request.response();
                })
                .compose(response -> response.handler(
                                each -> received.add(Wire.parse(ByteString.copyFrom(each.getBytes()))))
                        .end()
                        .otherwiseEmpty()
                        .map(ended -> new Reply(response.status(), response.statusMessage(), received)))
                .onComplete(reply));
        return reply.future().timeout(1, TimeUnit.MINUTES).toCompletionStage().toCompletableFuture();
    }

    @Override
    public void close() {
        vertx.close().await();
    }
}
