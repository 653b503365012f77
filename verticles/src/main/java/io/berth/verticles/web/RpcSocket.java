package io.berth.verticles.web;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.service.transport.ByteBudget;
import io.berth.service.transport.Link;
import io.berth.service.transport.OpenCalls;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.http.WebSocketFrame;
import io.vertx.core.http.WebSocketFrameType;

/** One WebSocket as whole messages, within the port's budget and for as long as the client shows signs of life. */
final class RpcSocket implements JsonRpc.Output {
    private static final long PING_MS = 30_000;

    /** Some clients answer a ping only between two of their own reads. */
    private static final int SILENT_PINGS = 4;

    private static final long CLOSING_MS = 10_000;
    private static final int CLOSE_REASON_CHARACTERS = 120;

    private final Vertx vertx;
    private final ServerWebSocket socket;
    private final Link link;
    private final ByteBudget budget;
    private final ByteBudget.Share arriving;
    private Buffer message = Buffer.buffer();
    private int unansweredPings;
    private boolean closing;

    RpcSocket(Vertx vertx, ServerWebSocket socket, Link link, ByteBudget budget) {
        this.vertx = vertx;
        this.socket = socket;
        this.link = link;
        this.budget = budget;
        this.arriving = budget.share(link::drop);
    }

    /** Completes when the socket has closed. */
    Future<Void> serve(JsonRpc rpc) {
        Promise<Void> closed = Promise.promise();
        long timer = vertx.setPeriodic(PING_MS, fired -> ping());
        link.onRead(bytes -> {
            unansweredPings = 0;
            arriving.add(bytes);
        });
        link.onClosed(() -> {
            closing = true;
            vertx.cancelTimer(timer);
            arriving.release();
            closed.complete();
        });

        socket.frameHandler(frame -> onFrame(frame, rpc)).exceptionHandler(this::onBroken);
        return closed.future();
    }

    @Override
    public Future<Void> send(String text) {
        return closing
                ? OpenCalls.clientHasGone()
                : budget.during(text.length(), link::drop, () -> socket.writeTextMessage(text))
                        .recover(failure -> OpenCalls.clientHasGone());
    }

    @Override
    public ByteBudget.Share share() {
        return budget.share(link::drop);
    }

    void close(BerthException refusal) {
        WebSocketCloseStatus status = switch (refusal.code()) {
            case TOO_LARGE -> WebSocketCloseStatus.MESSAGE_TOO_BIG;
            case UNAUTHENTICATED -> WebSocketCloseStatus.POLICY_VIOLATION;
            default -> WebSocketCloseStatus.TRY_AGAIN_LATER;
        };
        close(status, refusal.getMessage());
    }

    private void onBroken(Throwable failure) {
        if (!(failure instanceof CorruptedWebSocketFrameException frame)) {
            link.drop();
        } else if (frame.closeStatus().equals(WebSocketCloseStatus.MESSAGE_TOO_BIG)) {
            close(ProtoJson.tooLarge());
        } else {
            close(frame.closeStatus(), ErrorCode.BAD_REQUEST + ": " + frame.getMessage());
        }
    }

    private void close(WebSocketCloseStatus status, String reason) {
        if (!closing) {
            closing = true;
            // The protocol allows 123 bytes.
            socket.close(
                    (short) status.code(),
                    Ascii.truncate(CharMatcher.ascii().retainFrom(reason), CLOSE_REASON_CHARACTERS, "..."));
            vertx.setTimer(CLOSING_MS, fired -> link.drop());
        }
    }

    private void onFrame(WebSocketFrame frame, JsonRpc rpc) {
        if (frame.isPing() && socket.writeQueueFull()) {
            // Vert.x queues a pong for each, which the budget does not see.
            link.drop();
        }
        boolean isData = frame.type() == WebSocketFrameType.TEXT || frame.isBinary() || frame.isContinuation();
        if (isData && !closing) {
            onData(frame, rpc);
        }
        if (message.length() == 0) {
            arriving.release();
        }
    }

    private void onData(WebSocketFrame frame, JsonRpc rpc) {
        message.appendBuffer(frame.binaryData());
        Buffer whole = message;
        if (whole.length() > Limits.JSON_BYTES) {
            message = Buffer.buffer();
            close(ProtoJson.tooLarge());
        } else if (frame.isFinal()) {
            message = Buffer.buffer();
            rpc.onMessage(whole);
        }
    }

    private void ping() {
        if (++unansweredPings > SILENT_PINGS) {
            link.drop();
        } else if (!closing) {
            socket.writePing(Buffer.buffer());
        }
    }
}
