package io.berth.verticles.worker.pilot;

import com.google.common.base.Throwables;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Pilots;
import io.berth.api.bus.FromPilot;
import io.berth.api.bus.PilotKnock;
import io.berth.api.bus.PilotRoute;
import io.berth.api.bus.PilotTicket;
import io.berth.api.bus.ToPilot;
import io.berth.api.records.NodeRecord;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.grpc.client.GrpcClient;
import io.vertx.grpc.client.GrpcClientOptions;
import io.vertx.grpc.client.GrpcClientRequest;
import io.vertx.grpc.common.GrpcMessageDecoder;
import io.vertx.grpc.common.GrpcMessageEncoder;
import io.vertx.grpc.common.ServiceMethod;
import io.vertx.grpc.common.ServiceName;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pilot's stream to its bridge, which it dials again whenever it breaks. The token is sent only once the other end has
 * shown a certificate of the cluster. It belongs to the pilot's context.
 */
final class BridgeLink {
    private static final Logger LOG = LoggerFactory.getLogger(BridgeLink.class);
    private static final long FIRST_PAUSE_MS = 100;
    private static final long LONGEST_PAUSE_MS = 2000;
    private static final int CONNECT_MS = 10_000;

    /** Orders hold an environment for each launch. */
    private static final long LARGEST_ORDERS_BYTES = 128 << 20;

    private static final ServiceMethod<ToPilot, FromPilot> JOIN = ServiceMethod.client(
            ServiceName.create(Pilots.SERVICE),
            Pilots.METHOD,
            GrpcMessageEncoder.encoder(),
            GrpcMessageDecoder.decoder(ToPilot.getDefaultInstance()));

    private static final Set<ErrorCode> PASSING =
            EnumSet.of(ErrorCode.UNAVAILABLE, ErrorCode.DRAINING, ErrorCode.DISK_FULL, ErrorCode.INTERNAL);

    interface Listener {
        /** It has been let in, for the first time or again. */
        void onJoined();

        /** What is not the answer to a call. */
        void onNews(ToPilot news);

        /** It will never be let in again. */
        void onRefused(String why);
    }

    private final Vertx vertx;
    private final PilotRoute route;
    private final PilotKnock knock;
    private final GrpcClient client;
    private final Map<Long, Promise<ToPilot>> openCalls = new HashMap<>();
    private @Nullable GrpcClientRequest<FromPilot, ToPilot> stream;
    private boolean joined;
    private boolean closed;
    private long calls;
    private long pauseMs = FIRST_PAUSE_MS;
    private long heardNanos = System.nanoTime();
    private String ownAddress = "";
    private String trouble = "";

    BridgeLink(Vertx vertx, PilotTicket ticket, NodeRecord offer) {
        this.vertx = vertx;
        this.route = ticket.getRoute();
        this.knock = PilotKnock.newBuilder()
                .setToken(ticket.getToken())
                .setOffer(offer)
                .build();
        // Only members have a certificate from this authority, and theirs name no host.
        HttpClientOptions options = new HttpClientOptions()
                .setSsl(true)
                .setUseAlpn(true)
                .setProtocolVersion(HttpVersion.HTTP_2)
                .setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(route.getAuthorityPem())))
                .setVerifyHost(false)
                .setConnectTimeout(CONNECT_MS)
                .setReadIdleTimeout(Pilots.SILENCE_SECONDS);
        this.client =
                GrpcClient.client(vertx, new GrpcClientOptions().setMaxMessageSize(LARGEST_ORDERS_BYTES), options);
    }

    boolean isJoined() {
        return joined;
    }

    /** Since it was last in touch with the bridge, or else since it began. */
    Duration silence() {
        return Duration.ofNanos(System.nanoTime() - heardNanos);
    }

    /** The address from which it reaches the node, and so likely one by which other nodes reach it. */
    String ownAddress() {
        return ownAddress;
    }

    /** What it cannot reach, and why. */
    String trouble() {
        return route.getHost() + ":" + route.getPort() + (trouble.isEmpty() ? "" : " (" + trouble + ")");
    }

    void dial(Listener listener) {
        if (closed) {
            return;
        }
        client.request(SocketAddress.inetSocketAddress(route.getPort(), route.getHost()), JOIN)
                .onSuccess(opened -> onOpened(opened, listener))
                .onFailure(failure -> dialAgain(describe(failure), listener));
    }

    /** Fails with a {@link BerthException}. */
    Future<ToPilot> call(FromPilot.Builder message) {
        return joined && stream != null ? call(stream, message) : Future.failedFuture(away());
    }

    void close() {
        closed = true;
        forgetStream();
    }

    private void onOpened(GrpcClientRequest<FromPilot, ToPilot> opened, Listener listener) {
        if (closed) {
            opened.cancel();
            return;
        }
        stream = opened;
        Consumer<String> broken = why -> {
            if (opened.equals(stream)) {
                forgetStream();
                dialAgain(why, listener);
            }
        };
        opened.exceptionHandler(failure -> broken.accept(describe(failure)));
        opened.response()
                .onFailure(failure -> broken.accept(describe(failure)))
                .onSuccess(response -> response.invalidMessageHandler(
                                invalid -> broken.accept("a message was too large"))
                        .handler(message -> {
                            if (opened.equals(stream)) {
                                onMessage(message, listener, broken);
                            }
                        })
                        .exceptionHandler(failure -> broken.accept(describe(failure)))
                        .endHandler(end -> broken.accept("the node ended the stream")));
        call(opened, FromPilot.newBuilder().setKnock(knock)).onSuccess(admitted -> {
            LOG.info("Connected to {}:{}", route.getHost(), route.getPort());
            joined = true;
            heardNanos = System.nanoTime();
            trouble = "";
            pauseMs = FIRST_PAUSE_MS;
            ownAddress = opened.connection().localAddress().hostAddress();
            listener.onJoined();
        });
    }

    private Future<ToPilot> call(GrpcClientRequest<FromPilot, ToPilot> open, FromPilot.Builder message) {
        Promise<ToPilot> answer = Promise.promise();
        openCalls.put(++calls, answer);
        // A write that fails has broken the stream, which fails every open call.
        var unused = open.write(message.setCall(calls).build());
        return answer.future();
    }

    private void onMessage(ToPilot message, Listener listener, Consumer<String> broken) {
        if (joined) {
            heardNanos = System.nanoTime();
        }
        Promise<ToPilot> answer = openCalls.remove(message.getCall());
        if (!message.hasRefusal()) {
            if (answer == null) {
                listener.onNews(message);
            } else {
                answer.complete(message);
            }
            return;
        }
        BerthException refusal = BerthException.parse(message.getRefusal())
                .orElseGet(() -> new BerthException(ErrorCode.UNAVAILABLE, message.getRefusal()));
        if (answer != null) {
            answer.fail(refusal);
        } else if (PASSING.contains(refusal.code())) {
            broken.accept(refusal.sentence());
        } else {
            close();
            listener.onRefused(refusal.sentence());
        }
    }

    private void forgetStream() {
        GrpcClientRequest<FromPilot, ToPilot> old = stream;
        stream = null;
        joined = false;
        if (old != null) {
            old.cancel();
            var unused = old.connection().close();
        }
        List<Promise<ToPilot>> unanswered = List.copyOf(openCalls.values());
        openCalls.clear();
        unanswered.forEach(answer -> answer.fail(away()));
    }

    private void dialAgain(String why, Listener listener) {
        if (!why.equals(trouble)) {
            trouble = why;
            LOG.warn("Cannot reach {}; trying again", trouble());
        }
        // At random, so that a node that has restarted is not met by all of its pilots at once.
        vertx.setTimer(ThreadLocalRandom.current().nextLong(pauseMs / 2, pauseMs), fired -> dial(listener));
        pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
    }

    private static String describe(Throwable failure) {
        Throwable cause = Throwables.getRootCause(failure);
        if (cause instanceof GeneralSecurityException) {
            return "what listens there has no certificate of this cluster";
        }
        return Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    }

    private static BerthException away() {
        return new BerthException(ErrorCode.UNAVAILABLE, "the pilot is not connected.");
    }
}
