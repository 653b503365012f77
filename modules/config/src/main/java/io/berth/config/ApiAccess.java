package io.berth.config;

import java.util.List;
import java.util.Locale;

/**
 * How the API is secured. Each file's name is empty if it was not given.
 *
 * @param needsToken false for {@code auth: none}, under which a caller without one is the node's owner
 * @param tls whether {@code ports.grpc} speaks TLS even where it need not
 * @param caFile callers need a certificate from an authority in it
 * @param webHosts in lower case: more names by which browsers may reach this node
 * @param plainHttp whether other machines may send credentials to {@code ports.metrics} without TLS
 */
public record ApiAccess(
        boolean needsToken,
        boolean tls,
        String certFile,
        String keyFile,
        String caFile,
        List<String> webHosts,
        boolean plainHttp) {

    static ApiAccess read(Section root) {
        boolean needsToken = root.get("auth", value -> value.oneOf("token", "none"))
                .orElse("token")
                .equals("token");
        Section tls = root.section("tls");
        Reading<String> cert = tls.get("cert_file", Value::text);
        Reading<String> key = tls.get("key_file", Value::text);
        String caFile = tls.get("ca_file", Value::text).orElse("");
        boolean enabled = tls.get("enabled", Value::flag).orElse(cert.written().isPresent() || !caFile.isEmpty());
        if (cert.written().isPresent() != key.written().isPresent()) {
            throw cert.written()
                    .or(key::written)
                    .orElseThrow()
                    .refuse("give both tls.cert_file and tls.key_file, or neither.");
        }
        Section web = root.section("web");
        return new ApiAccess(
                needsToken,
                enabled,
                cert.orElse(""),
                key.orElse(""),
                caFile,
                web.get("hosts", ApiAccess::hosts).orNone().orElse(List.of()),
                web.get("plain_http", Value::flag).orElse(false));
    }

    /** Tokens never cross a network in the clear. Tasch's clients have neither a token nor TLS. */
    public boolean encrypts(Membership membership) {
        return tls || (needsToken && !membership.isLoopbackOnly());
    }

    private static List<String> hosts(Value list) {
        return list.itemsBetweenCommas("a host name, or a list of them").stream()
                .map(host -> host.matching(HostPort::isName, "a host name, with no scheme or port")
                        .toLowerCase(Locale.ROOT))
                .toList();
    }
}
