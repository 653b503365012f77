package io.berth.verticles.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.service.ServingNode;
import io.berth.service.access.Authenticator;
import io.berth.service.access.Sessions;
import io.berth.service.transport.Link;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Finds a request's credential: its header, or else a browser's session. A browser sends a cookie to every port of a
 * host, so it holds only part of the session. The rest, the key, is kept by the page and comes in the query.
 */
final class Credentials {
    private static final int KEY_CHARACTERS = 32;
    private static final int NAME_CHARACTERS = 8;

    private final String nodeId;
    private final boolean needsTls;

    Credentials(ServingNode node) {
        this.nodeId = node.id();
        this.needsTls =
                node.entrance().tls().isPresent() && !node.entrance().access().plainHttp();
    }

    /** Whether other machines must use HTTPS. */
    boolean needsTls() {
        return needsTls;
    }

    /** As an {@code authorization} header, or null if there is none. */
    @Nullable
    String of(HttpServerRequest request) {
        requirePrivacy(request);
        String header = request.getHeader(HttpHeaders.AUTHORIZATION);
        Cookie cookie = request.getCookie(cookieName(request));
        String key = request.getParam("key");
        return header != null || cookie == null || key == null ? header : Authenticator.header(cookie.getValue() + key);
    }

    void requirePrivacy(HttpServerRequest request) {
        Link link = new Link(request.connection());
        if (needsTls && !link.isEncrypted() && !link.isLocal()) {
            throw new BerthException(
                    ErrorCode.FORBIDDEN,
                    "from another machine, use https:// or wss:// on this same port, so that credentials stay secret.");
        }
    }

    /** Sets the cookie, and returns the key. */
    String remember(HttpServerRequest request, String session) {
        int split = session.length() - KEY_CHARACTERS;
        setCookie(request, session.substring(0, split), Sessions.LIFE);
        return session.substring(split);
    }

    void forget(HttpServerRequest request) {
        setCookie(request, "", Duration.ZERO);
    }

    /** A page keeps its key by scheme and port, which a cookie knows nothing of. Several nodes may share a tunnel, too. */
    private String cookieName(HttpServerRequest request) {
        String door =
                nodeId + " " + request.getHeader(HttpHeaders.HOST) + " " + new Link(request.connection()).isEncrypted();
        return "berth-" + Hashing.sha256().hashString(door, UTF_8).toString().substring(0, NAME_CHARACTERS);
    }

    private void setCookie(HttpServerRequest request, String value, Duration life) {
        request.response()
                .addCookie(Cookie.cookie(cookieName(request), value)
                        .setPath("/")
                        .setMaxAge(life.toSeconds())
                        .setHttpOnly(true)
                        .setSameSite(CookieSameSite.STRICT)
                        .setSecure(new Link(request.connection()).isEncrypted()));
    }
}
