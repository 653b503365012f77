package io.berth.verticles.web;

import com.google.gson.JsonObject;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.cluster.bus.Bus;
import java.util.function.Supplier;

/** A refusal with the number that JSON-RPC gives it. */
final class RpcError extends RuntimeException {
    static final int PARSE_ERROR = -32700;
    static final int INVALID_REQUEST = -32600;
    static final int METHOD_NOT_FOUND = -32601;
    static final int INVALID_PARAMS = -32602;

    /** The range for a server's own errors runs down from here, which leaves room for every gRPC status. */
    private static final int SERVER_ERRORS = -32000;

    private static final long serialVersionUID = 1L;

    private final int number;
    private final BerthException refusal;

    private RpcError(int number, BerthException refusal) {
        super(refusal);
        this.number = number;
        this.refusal = refusal;
    }

    static RpcError invalidRequest(String sentence) {
        return new RpcError(INVALID_REQUEST, new BerthException(ErrorCode.BAD_REQUEST, sentence));
    }

    /** Gives that number to whatever the step refuses. */
    static <T> T as(int number, Supplier<T> step) {
        try {
            return step.get();
        } catch (BerthException refusal) {
            throw new RpcError(number, refusal);
        }
    }

    static RpcError of(Throwable failure) {
        if (failure instanceof RpcError error) {
            return error;
        }
        BerthException refusal = Bus.refusal(failure);
        int status = refusal.code().grpcStatus();
        return new RpcError(
                status == ErrorCode.BAD_REQUEST.grpcStatus() ? INVALID_PARAMS : SERVER_ERRORS - status, refusal);
    }

    JsonObject toJson() {
        JsonObject data = new JsonObject();
        data.addProperty("code", refusal.code().name());
        JsonObject error = new JsonObject();
        error.addProperty("code", number);
        error.addProperty("message", refusal.sentence());
        error.add("data", data);
        return error;
    }
}
