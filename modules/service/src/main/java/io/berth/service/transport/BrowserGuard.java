package io.berth.service.transport;

import static java.util.stream.Collectors.toSet;

import com.google.common.net.InetAddresses;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Text;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps web pages from driving a node through a browser that can reach it. A page from elsewhere gives itself away by
 * its Origin, and one whose own name has been pointed at the node, by its Host. Immutable.
 */
public final class BrowserGuard {
    private final Set<String> names;

    /** The names are those by which the node is rightly reached, besides its addresses and localhost. */
    public BrowserGuard(Collection<String> names) {
        this.names = names.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(toSet());
    }

    public void check(HttpServerRequest request) {
        HostAndPort authority = request.authority();
        String reached =
                authority == null ? "" : authority.host() + (authority.port() < 0 ? "" : ":" + authority.port());
        // Over TLS the browser has already held the name against the certificate.
        if (authority != null && !new Link(request.connection()).isEncrypted()) {
            requireOwnName(authority.host());
        }
        requireOwnPage(request.getHeader(HttpHeaders.ORIGIN), reached);
    }

    void requireOwnName(String host) {
        String name = host.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
        if (!InetAddresses.isUriInetAddress(name) && !name.equals("localhost") && !names.contains(name)) {
            throw new BerthException(
                    ErrorCode.FORBIDDEN,
                    "this node does not answer to the name '" + Text.abbreviate(host, 80)
                            + "'. Use its address, or add the name to web.hosts in its configuration.");
        }
    }

    static void requireOwnPage(@Nullable String origin, String reached) {
        if (origin != null
                && !origin.equalsIgnoreCase("http://" + reached)
                && !origin.equalsIgnoreCase("https://" + reached)) {
            throw new BerthException(
                    ErrorCode.FORBIDDEN,
                    "a page from '" + Text.abbreviate(origin, 80)
                            + "' may not call this node. A program should send no Origin, and a proxy must pass the Host on.");
        }
    }
}
