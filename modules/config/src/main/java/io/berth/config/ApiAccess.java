package io.berth.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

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
    private static final Pattern HOST = Pattern.compile(HostPort.HOST);

    static ApiAccess read(Section root) {
        boolean needsToken = root.get("auth")
                .map(value -> value.oneOf("token", "none").equals("token"))
                .orElse(true);
        Section tls = root.section("tls");
        Optional<Value> cert = file(tls, "cert_file");
        Optional<Value> key = file(tls, "key_file");
        Optional<Value> ca = file(tls, "ca_file");
        boolean enabled = tls.get("enabled").map(Value::flag).orElse(cert.isPresent() || ca.isPresent());
        if (cert.isPresent() != key.isPresent()) {
            throw cert.or(() -> key).orElseThrow().refuse("give both tls.cert_file and tls.key_file, or neither.");
        }
        Section web = root.section("web");
        return new ApiAccess(
                needsToken,
                enabled,
                text(cert),
                text(key),
                text(ca),
                web.get("hosts").map(ApiAccess::hosts).orElse(List.of()),
                web.get("plain_http").map(Value::flag).orElse(false));
    }

    /** Tokens never cross a network in the clear. Tasch's clients have neither a token nor TLS. */
    public boolean encrypts(Membership membership) {
        return tls || (needsToken && !membership.isLoopbackOnly());
    }

    private static List<String> hosts(Value list) {
        List<String> hosts = new ArrayList<>();
        for (Value item : list.items()) {
            for (String host : item.text("a host name, or a list of them").split(",", -1)) {
                if (!HOST.matcher(host.strip()).matches()) {
                    throw item.isNot("a host name, with no scheme or port");
                }
                hosts.add(host.strip().toLowerCase(Locale.ROOT));
            }
        }
        return List.copyOf(hosts);
    }

    private static Optional<Value> file(Section tls, String name) {
        return tls.get(name).filter(value -> !value.text().isEmpty());
    }

    private static String text(Optional<Value> file) {
        return file.map(Value::text).orElse("");
    }
}
