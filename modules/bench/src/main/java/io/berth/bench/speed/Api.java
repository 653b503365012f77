package io.berth.bench.speed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.berth.api.JobStates;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.api.v1.ListJobsRequest;
import io.berth.api.v1.ListJobsResponse;
import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import io.berth.api.v1.WaitJobRequest;
import io.berth.config.HostPort;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.SocketAddress;
import io.vertx.grpc.client.GrpcClient;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** One gRPC connection to a node, as any program would have it. */
final class Api implements AutoCloseable {
    static final int IN_FLIGHT = 64;

    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final Context context = vertx.getOrCreateContext();
    private final GrpcClient client = GrpcClient.client(vertx);
    private final SocketAddress address;
    private final String authorization;

    Api(HostPort node, String token) {
        this.address = SocketAddress.inetSocketAddress(node.port(), node.host());
        this.authorization = "Bearer " + token;
    }

    /** Returns the job's id. */
    @CanIgnoreReturnValue
    String submit(SubmitRequest request) {
        return call("Submit", request, SubmitResponse.parser()).getId();
    }

    /** Submits it that many times, a call for each and {@link #IN_FLIGHT} at once. Returns the highest id. */
    @CanIgnoreReturnValue
    String submitMany(SubmitRequest request, int count) {
        return submitMany(() -> request, count);
    }

    @CanIgnoreReturnValue
    String submitMany(Supplier<SubmitRequest> requests, int count) {
        Burst burst = new Burst(requests, count);
        context.runOnContext(turn -> IntStream.range(0, IN_FLIGHT).forEach(lane -> burst.sendNext()));
        return await("Submit", burst.highestId.future());
    }

    /** Waits for the job's end, which must be a success. */
    void awaitSuccess(String id) {
        WaitJobRequest wait = WaitJobRequest.newBuilder().setId(id).build();
        long deadline = System.nanoTime() + Stage.PATIENCE.toNanos();
        Job job = call("WaitJob", wait, Job.parser());
        while (!JobStates.hasEnded(job.getState()) && System.nanoTime() - deadline < 0) {
            job = call("WaitJob", wait, Job.parser());
        }
        if (job.getState() != JobState.COMPLETED) {
            throw new BenchException("job " + id + " is " + job.getState() + ": " + job.getReason());
        }
    }

    /** The first page. */
    List<Job> jobsThatAre(JobState... states) {
        return call(
                        "ListJobs",
                        ListJobsRequest.newBuilder()
                                .addAllStates(List.of(states))
                                .build(),
                        ListJobsResponse.parser())
                .getJobsList();
    }

    /** Returns the last answer. */
    <T> T call(String method, MessageLite request, Parser<T> parser) {
        AtomicReference<T> last = new AtomicReference<>();
        stream(method, request, parser, last::set);
        return requireNonNull(last.get());
    }

    /** Hands over each answer, on another thread, and returns when the call has succeeded. */
    <T> void stream(String method, MessageLite request, Parser<T> parser, Consumer<T> answers) {
        Promise<Void> done = Promise.promise();
        context.runOnContext(turn -> begin(method, request, parser, answers).onComplete(done));
        await(method, done.future());
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private <T> Future<Void> begin(String method, MessageLite request, Parser<T> parser, Consumer<T> answers) {
        return client.request(address).compose(call -> {
            call.fullMethodName("berth.v1.Berth/" + method).headers().add("authorization", authorization);
            call.end(Buffer.buffer(request.toByteArray()));
            return call.response()
                    .compose(response -> response.handler(message -> answers.accept(parse(parser, message)))
                            .end()
                            .recover(failure -> Future.failedFuture(
                                    requireNonNullElse(response.statusMessage(), failure.toString()))));
        });
    }

    private static <T> T parse(Parser<T> parser, Buffer message) {
        try {
            return parser.parseFrom(message.getBytes());
        } catch (InvalidProtocolBufferException e) {
            throw new BenchException("the node's answer makes no sense", e);
        }
    }

    @CanIgnoreReturnValue
    private static <T> T await(String method, Future<T> result) {
        try {
            Uninterruptibles.getUninterruptibly(result.toCompletionStage().toCompletableFuture(), Stage.PATIENCE);
            return result.result();
        } catch (ExecutionException | TimeoutException e) {
            throw new BenchException(method + " failed", e);
        }
    }

    /** It belongs to the connection's event loop. */
    private final class Burst {
        final Promise<String> highestId = Promise.promise();
        private final Supplier<SubmitRequest> requests;
        private int unsent;
        private int unanswered;
        private long highest;

        Burst(Supplier<SubmitRequest> requests, int count) {
            this.requests = requests;
            this.unsent = count;
            this.unanswered = count;
        }

        void sendNext() {
            if (unsent > 0) {
                unsent--;
                begin("Submit", requests.get(), SubmitResponse.parser(), this::onAnswer)
                        .onSuccess(ended -> sendNext())
                        .onFailure(highestId::tryFail);
            }
        }

        private void onAnswer(SubmitResponse answer) {
            highest = Math.max(highest, Long.parseLong(answer.getId()));
            if (--unanswered == 0) {
                highestId.tryComplete(Long.toString(highest));
            }
        }
    }
}
