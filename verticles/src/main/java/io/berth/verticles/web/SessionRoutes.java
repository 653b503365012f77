package io.berth.verticles.web;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.Claim;
import io.berth.service.ServingNode;
import io.berth.service.access.Authenticator;
import io.berth.service.access.Sessions;
import io.berth.service.calls.Caller;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code /session}: signs a browser in and out, and tells it who it is. It belongs to the web verticle's event loop. */
final class SessionRoutes {
    private static final Logger LOG = LoggerFactory.getLogger(SessionRoutes.class);
    private static final String PATH = "/session";

    private final String nodeName;
    private final Sessions sessions;
    private final Authenticator authenticator;
    private final Credentials credentials;
    private final SignInCodes codes;
    private final Exchanges exchanges;

    SessionRoutes(
            ServingNode node,
            Authenticator authenticator,
            Credentials credentials,
            SignInCodes codes,
            Exchanges exchanges) {
        this.nodeName = node.name();
        this.sessions = node.entrance().sessions();
        this.authenticator = authenticator;
        this.credentials = credentials;
        this.codes = codes;
        this.exchanges = exchanges;
    }

    void route(Router router) {
        router.get(PATH).handler(context -> reply(context, describe(context.request())));
        router.post(PATH).handler(context -> reply(context, signIn(context)));
        router.delete(PATH).handler(context -> {
            credentials.forget(context.request());
            reply(context, Future.succeededFuture(signedOut("you have signed out.")));
        });
    }

    /** Being signed out is an answer and not an error, since every visit begins by asking. */
    private Future<JsonObject> describe(HttpServerRequest request) {
        String header = credentials.of(request);
        return authenticator
                .authenticate(header, request.remoteAddress().hostAddress())
                .map(this::signedIn)
                .recover(failure ->
                        failure instanceof BerthException refusal && refusal.code() == ErrorCode.UNAUTHENTICATED
                                ? Future.succeededFuture(signedOut(header == null ? "" : refusal.sentence()))
                                : Future.failedFuture(failure));
    }

    private Future<JsonObject> signIn(RoutingContext context) {
        HttpServerRequest request = context.request();
        credentials.requirePrivacy(request);
        String address = request.remoteAddress().hostAddress();
        return exchanges
                .readJson(context)
                .compose(body -> claimOf(body, address))
                .map(sessions::issue)
                .compose(session -> authenticator
                        .authenticate(Authenticator.header(session), address)
                        .map(caller -> {
                            LOG.info("{} signed in", caller.describe());
                            JsonObject answer = signedIn(caller);
                            answer.addProperty("key", credentials.remember(request, session));
                            return answer;
                        }));
    }

    private Future<Claim> claimOf(JsonElement body, String address) {
        Optional<String> code = text(body, "code");
        if (code.isPresent()) {
            return Future.succeededFuture(codes.redeem(code.get()));
        }
        String token = text(body, "token")
                .orElseThrow(
                        () -> new BerthException(ErrorCode.BAD_REQUEST, "signing in takes a \"code\" or a \"token\"."));
        return authenticator.authenticate(Authenticator.header(token), address).map(Caller::claimForSession);
    }

    private static Optional<String> text(JsonElement body, String name) {
        return Optional.of(body)
                .filter(JsonElement::isJsonObject)
                .map(object -> object.getAsJsonObject().get(name))
                .filter(JsonElement::isJsonPrimitive)
                .map(JsonElement::getAsString);
    }

    private JsonObject signedIn(Caller caller) {
        JsonObject answer = new JsonObject();
        answer.addProperty("signedIn", true);
        answer.addProperty("user", caller.account());
        answer.addProperty("admin", caller.admin());
        answer.addProperty("node", nodeName);
        return answer;
    }

    private static JsonObject signedOut(String reason) {
        JsonObject answer = new JsonObject();
        answer.addProperty("signedIn", false);
        answer.addProperty("reason", reason);
        return answer;
    }

    private void reply(RoutingContext context, Future<JsonObject> answer) {
        answer.compose(json -> exchanges.answer(context.request(), json.toString()))
                .onFailure(failure -> exchanges.refuse(context.request(), failure));
    }
}
