package io.berth.verticles.web;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.service.calls.Caller;
import io.berth.service.calls.Method;
import io.berth.service.calls.Sink;
import io.berth.service.transport.ByteBudget;
import io.berth.service.transport.OpenCalls;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * JSON-RPC 2.0 for one caller on one socket. Calls run side by side. A stream sends each message as a notification that
 * names the call's id, and is answered when it ends. It belongs to the web verticle's event loop.
 */
final class JsonRpc {
    private static final String CANCEL = "rpc.cancel";
    private static final String ENVELOPE = "{\"jsonrpc\":\"2.0\",";
    private static final String EMPTY = "{}";
    private static final int ID_CHARACTERS = 256;

    interface Output {
        /** Completes when the client can take more, and fails once it has gone. */
        Future<Void> send(String text);

        /** For answers that are held back. */
        ByteBudget.Share share();
    }

    /** The results of a batch, which wait for the last of them. */
    private static final class Held {
        private final ByteBudget.Share share;
        private long bytes;

        Held(ByteBudget.Share share) {
            this.share = share;
        }

        String keep(String result) {
            if (bytes + result.length() > Limits.JSON_BATCH_ANSWER_BYTES) {
                throw new BerthException(
                        ErrorCode.TOO_LARGE,
                        "the call was made, but its result would take the batch's answer over "
                                + Limits.JSON_BATCH_ANSWER_BYTES + " bytes.");
            }
            bytes += result.length();
            share.add(result.length());
            return result;
        }
    }

    private final JsonApi api;
    private final Caller caller;
    private final Output output;

    /** By the JSON text of their ids. Completing one ends its stream. */
    private final Map<String, Promise<String>> streams = new HashMap<>();

    private int open;

    JsonRpc(JsonApi api, Caller caller, Output output) {
        this.api = api;
        this.caller = caller;
        this.output = output;
    }

    void onMessage(Buffer message) {
        Future.succeededFuture(message)
                .map(bytes -> RpcError.as(RpcError.PARSE_ERROR, () -> ProtoJson.read(bytes)))
                .compose(json -> json.isJsonArray() ? answerAll(json.getAsJsonArray()) : answer(json, Optional.empty()))
                .otherwise(failure -> Optional.of(error(JsonNull.INSTANCE, failure)))
                .onSuccess(answer -> answer.ifPresent(output::send));
    }

    private Future<Optional<String>> answerAll(JsonArray batch) {
        if (batch.isEmpty() || batch.size() > Limits.CALLS_PER_CONNECTION) {
            throw RpcError.invalidRequest("a batch holds from 1 to " + Limits.CALLS_PER_CONNECTION + " requests.");
        }
        Held held = new Held(output.share());
        List<Future<Optional<String>>> answers = batch.asList().stream()
                .map(request -> answer(request, Optional.of(held)))
                .toList();
        return Future.all(answers).map(all -> {
            held.share.release();
            List<String> texts =
                    answers.stream().flatMap(answer -> answer.result().stream()).toList();
            return texts.isEmpty() ? Optional.empty() : Optional.of("[" + String.join(",", texts) + "]");
        });
    }

    /** Never fails. Empty for a notification, which gets no answer even if it is refused. */
    private Future<Optional<String>> answer(JsonElement json, Optional<Held> batch) {
        JsonObject request = json.isJsonObject() ? json.getAsJsonObject() : new JsonObject();
        JsonElement id = request.has("id") ? request.get("id") : JsonNull.INSTANCE;
        if (!isId(id)
                || !new JsonPrimitive("2.0").equals(request.get("jsonrpc"))
                || !(request.get("method") instanceof JsonPrimitive method && method.isString())) {
            RpcError invalid = RpcError.invalidRequest(
                    "a request is an object with \"jsonrpc\": \"2.0\", a \"method\", and a number or a short string as its \"id\".");
            return Future.succeededFuture(Optional.of(error(isId(id) ? id : JsonNull.INSTANCE, invalid)));
        }
        JsonElement params =
                request.get("params") == null || request.get("params").isJsonNull()
                        ? new JsonObject()
                        : request.get("params");
        boolean wantsAnswer = request.has("id");
        return Future.succeededFuture()
                .compose(ready -> method.getAsString().equals(CANCEL)
                        ? cancel(params)
                        : call(id, method.getAsString(), params, batch.isPresent()))
                .map(result -> batch.map(held -> held.keep(result)).orElse(result))
                .map(result -> ENVELOPE + "\"id\":" + id + ",\"result\":" + result + "}")
                .otherwise(failure -> error(id, failure))
                .map(answer -> wantsAnswer ? Optional.of(answer) : Optional.empty());
    }

    private Future<String> call(JsonElement id, String name, JsonElement params, boolean batched) {
        Method<?, ?> method = RpcError.as(RpcError.METHOD_NOT_FOUND, () -> api.find(name));
        JsonApi.Call call = api.prepare(method, params);
        if (streams.containsKey(id.toString())) {
            throw RpcError.invalidRequest("a stream that is open has that id. It goes on; give this call another.");
        }
        if (batched && call.streams()) {
            throw RpcError.invalidRequest(
                    name + " is a stream, which would hold up its batch's answer. Send it by itself.");
        }
        if (open >= Limits.CALLS_PER_CONNECTION) {
            throw new BerthException(
                    ErrorCode.UNAVAILABLE,
                    "this connection has its limit of " + Limits.CALLS_PER_CONNECTION
                            + " open calls. Wait for one to end.");
        }
        Promise<String> result = Promise.promise();
        Sink<String> answers = call.streams()
                ? openStream(id, name, result)
                : answer -> {
                    result.complete(answer);
                    return Future.succeededFuture();
                };
        open++;
        call.run()
                .apply(caller, answers)
                .onSuccess(done -> result.tryComplete(EMPTY))
                .onFailure(result::tryFail);
        return result.future().andThen(done -> open--);
    }

    private Sink<String> openStream(JsonElement id, String name, Promise<String> result) {
        String key = id.toString();
        if (id.isJsonNull()) {
            throw RpcError.invalidRequest("a stream needs an id.");
        }
        streams.put(key, result);
        result.future().onComplete(done -> streams.remove(key));
        String opening = ENVELOPE + "\"method\":\"" + name + "\",\"params\":{\"id\":" + key + ",\"message\":";
        return message ->
                result.future().isComplete() ? OpenCalls.clientHasGone() : output.send(opening + message + "}}");
    }

    /** A stream that is not open may just have ended, so that is no error. */
    private Future<String> cancel(JsonElement params) {
        if (!params.isJsonObject() || !params.getAsJsonObject().has("id")) {
            throw new BerthException(ErrorCode.BAD_REQUEST, CANCEL + " takes the \"id\" of the stream's request.");
        }
        Optional.ofNullable(streams.get(params.getAsJsonObject().get("id").toString()))
                .ifPresent(stream -> stream.tryComplete(EMPTY));
        return Future.succeededFuture(EMPTY);
    }

    private static boolean isId(JsonElement id) {
        return id.isJsonNull()
                || (id instanceof JsonPrimitive value
                        && !value.isBoolean()
                        && value.getAsString().length() <= ID_CHARACTERS);
    }

    private static String error(JsonElement id, Throwable failure) {
        return ENVELOPE + "\"id\":" + id + ",\"error\":" + RpcError.of(failure).toJson() + "}";
    }
}
