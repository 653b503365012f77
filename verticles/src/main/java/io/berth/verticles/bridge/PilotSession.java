package io.berth.verticles.bridge;

import com.google.protobuf.Empty;
import com.google.protobuf.InvalidProtocolBufferException;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Ids;
import io.berth.api.bus.FromPilot;
import io.berth.api.bus.LogCopied;
import io.berth.api.bus.LogCopy;
import io.berth.api.bus.PilotFarewell;
import io.berth.api.bus.PilotKnock;
import io.berth.api.bus.PilotPass;
import io.berth.api.bus.ReportAccepted;
import io.berth.api.bus.ToPilot;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.PoolAddresses;
import io.berth.service.transport.Link;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.grpc.common.GrpcMessage;
import io.vertx.grpc.server.GrpcServerRequest;
import io.vertx.grpc.server.GrpcServerResponse;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection of a pilot, from its knock to its end. Who the pilot is comes from its token alone. It belongs to the
 * bridge's event loop.
 */
final class PilotSession {
    private static final Logger LOG = LoggerFactory.getLogger(PilotSession.class);
    private static final int OPEN_CALLS = 16;
    private static final long TELLING_MS = 5000;
    private static final long UNSENT_BYTES = 64 << 20;

    private final Vertx vertx;
    private final Bus bus;
    private final LogMirror mirror;
    private final GrpcServerResponse<Buffer, ToPilot> response;
    private final Link link;
    private final String remoteAddress;
    private final Promise<PilotPass> admitted = Promise.promise();
    private final Promise<Void> closed = Promise.promise();
    private final Set<AttemptId> running = new HashSet<>();
    private boolean knocked;
    private int openCalls;
    private long unsentBytes;

    PilotSession(Vertx vertx, Bus bus, LogMirror mirror, GrpcServerRequest<Buffer, ToPilot> request) {
        this.vertx = vertx;
        this.bus = bus;
        this.mirror = mirror;
        this.response = request.response();
        this.link = new Link(request.connection());
        this.remoteAddress = request.connection().remoteAddress().hostAddress();
        link.onClosed(closed::tryComplete);
        request.invalidMessageHandler(invalid -> drop())
                .messageHandler(this::onMessage)
                .exceptionHandler(failure -> drop())
                .endHandler(end -> drop());
    }

    /** Never fails, and completes only if the pilot is let in. */
    Future<PilotPass> admitted() {
        return admitted.future();
    }

    Future<Void> closed() {
        return closed.future();
    }

    void onOrders(WorkerOrders orders) {
        orders.getLaunchesList().forEach(launch -> running.add(launch.getId()));
        send(ToPilot.newBuilder().setOrders(orders));
    }

    void onLeaderChanged() {
        send(ToPilot.newBuilder().setLeaderChanged(true));
    }

    /** Says why, and hears nothing more. */
    void end(BerthException why) {
        send(ToPilot.newBuilder().setRefusal(why.getMessage()));
        if (closed.tryComplete()) {
            response.end().onFailure(failure -> link.drop());
            vertx.setTimer(TELLING_MS, fired -> link.drop());
        }
    }

    void drop() {
        closed.tryComplete();
        link.drop();
    }

    private void onMessage(GrpcMessage bytes) {
        Optional<FromPilot> parsed = parse(bytes);
        if (parsed.isEmpty() || closed().isComplete()) {
            drop();
        } else if (admitted().isComplete()) {
            onCall(admitted().result(), parsed.get());
        } else if (!knocked && parsed.get().hasKnock()) {
            knocked = true;
            onKnock(parsed.get());
        } else {
            end(new BerthException(ErrorCode.UNAUTHENTICATED, "a pilot must show its token first."));
        }
    }

    private void onKnock(FromPilot message) {
        PilotKnock knock = message.getKnock();
        Future.succeededFuture()
                .map(ready -> knock.toBuilder()
                        .setOffer(PilotReports.offer(knock.getOffer()))
                        .build())
                .compose(checked -> bus.request(PoolAddresses.ADMIT, checked))
                .onFailure(failure -> end(Bus.refusal(failure)))
                .onSuccess(pass -> {
                    if (!closed().isComplete()) {
                        LOG.info("The pilot {} has connected from {}", pass.getName(), remoteAddress);
                        admitted.complete(pass);
                        mirror.attach(pass.getName(), running);
                        closed().onComplete(done -> mirror.detach(pass.getName()));
                        send(ToPilot.newBuilder().setCall(message.getCall()));
                    }
                });
    }

    private void onCall(PilotPass pass, FromPilot message) {
        openCalls++;
        Future.succeededFuture()
                .compose(ready -> answer(pass, message))
                .otherwise(failure ->
                        ToPilot.newBuilder().setRefusal(Bus.refusal(failure).getMessage()))
                .onSuccess(answer -> {
                    openCalls--;
                    send(answer.setCall(message.getCall()));
                });
    }

    private Future<ToPilot.Builder> answer(PilotPass pass, FromPilot message) {
        if (openCalls > OPEN_CALLS) {
            throw new BerthException(ErrorCode.UNAVAILABLE, "a pilot may have " + OPEN_CALLS + " calls open at once.");
        }
        return switch (message.getKindCase()) {
            case REPORT -> report(pass, message.getReport()).map(ToPilot.newBuilder()::setAccepted);
            case LOG -> copy(pass, message.getLog()).map(ToPilot.newBuilder()::setCopied);
            case FAREWELL -> farewell(pass, message.getFarewell()).map(ToPilot.newBuilder());
            case KNOCK, KIND_NOT_SET -> throw new BerthException(ErrorCode.BAD_REQUEST, "the node knows no such call.");
        };
    }

    private Future<ReportAccepted> report(PilotPass pass, WorkerReport said) {
        WorkerReport report = PilotReports.stamp(said, pass, remoteAddress);
        Set<AttemptId> now = new HashSet<>(report.getComplete() ? Set.of() : running);
        for (AttemptStatus status : report.getAttemptsList()) {
            if (status.hasExit()) {
                now.remove(status.getId());
            } else {
                now.add(status.getId());
            }
        }
        // Or it could make up attempts without end, each of which the leader would keep track of.
        PilotReports.requireAtMost(now.size(), PilotReports.ATTEMPTS, "running attempts");
        if (!now.equals(running)) {
            running.clear();
            running.addAll(now);
            mirror.wake(pass.getName());
        }
        return bus.request(Addresses.REPORT, report);
    }

    private Future<LogCopied> copy(PilotPass pass, LogCopy log) {
        if (!running.contains(log.getId())) {
            throw new BerthException(
                    ErrorCode.FORBIDDEN, "attempt " + Ids.format(log.getId()) + " does not run on this pilot.");
        }
        return mirror.write(pass.getName(), log);
    }

    private Future<Empty> farewell(PilotPass pass, String why) {
        return bus.request(
                PoolAddresses.FAREWELL,
                PilotFarewell.newBuilder()
                        .setName(pass.getName())
                        .setWhy(PilotReports.clause(why))
                        .build());
    }

    private void send(ToPilot.Builder builder) {
        if (closed().isComplete()) {
            return;
        }
        if (unsentBytes > UNSENT_BYTES) {
            drop();
            return;
        }
        ToPilot message = builder.build();
        // With what it costs to hold anything, so that tiny answers count too.
        long cost = message.getSerializedSize() + 1024L;
        unsentBytes += cost;
        response.write(message).onComplete(written -> unsentBytes -= cost);
    }

    /** A pilot never compresses, so nothing has to be inflated. */
    private static Optional<FromPilot> parse(GrpcMessage message) {
        try {
            return message.encoding().equals("identity")
                    ? Optional.of(FromPilot.parseFrom(message.payload().getBytes()))
                    : Optional.empty();
        } catch (InvalidProtocolBufferException malformed) {
            return Optional.empty();
        }
    }
}
