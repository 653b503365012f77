package io.berth.verticles.web;

import com.google.gson.JsonElement;
import com.google.protobuf.Message;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Text;
import io.berth.config.Spelling;
import io.berth.service.calls.Caller;
import io.berth.service.calls.Method;
import io.berth.service.calls.Service;
import io.berth.service.calls.Sink;
import io.berth.service.transport.OpenCalls;
import io.vertx.core.Future;
import java.util.function.BiFunction;

/** The service as both HTTP and the WebSocket call it: JSON in, JSON out. It belongs to the web verticle's event loop. */
final class JsonApi {
    private final Service service;
    private final ProtoJson json = new ProtoJson();
    private final OpenCalls open = new OpenCalls();

    JsonApi(Service service) {
        this.service = service;
    }

    /** A method with its request read, and nothing done yet. */
    record Call(boolean streams, BiFunction<Caller, Sink<String>, Future<Void>> run) {}

    Method<?, ?> find(String name) {
        String shown = Text.abbreviate(name, 40);
        return service.find(name)
                .orElseThrow(() -> new BerthException(
                        ErrorCode.NOT_FOUND,
                        "there is no method '" + shown + "'."
                                + Spelling.nearest(
                                                shown,
                                                service.methods().stream()
                                                        .map(Method::name)
                                                        .toList())
                                        .map(nearest -> " Did you mean '" + nearest + "'?")
                                        .orElse("")));
    }

    <Q extends Message, A extends Message> Call prepare(Method<Q, A> method, JsonElement params) {
        Q request = ProtoJson.toRequest(method.prototype(), params);
        return new Call(
                service.streams(method),
                (caller, answers) ->
                        open.run(() -> method.call(caller, request, answer -> answers.write(json.print(answer)))));
    }
}
