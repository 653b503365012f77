package io.berth.config;

import java.util.Optional;

/**
 * How the API is secured beyond its tokens. Each file's name is empty if it was not given.
 *
 * @param tls whether {@code ports.grpc} speaks TLS even on loopback; on any other address it always does, with the files
 * @param caFile callers need a certificate from an authority in it
 */
public record ApiAccess(boolean tls, String certFile, String keyFile, String caFile) {
    static ApiAccess read(Section root) {
        root.get("auth")
                .filter(value -> value.oneOf("token", "none").equals("none"))
                .ifPresent(value -> {
                    throw value.refuse(
                            "every call needs a credential, so auth must be token. Change or remove the setting.");
                });
        Section tls = root.section("tls");
        Optional<Value> cert = file(tls, "cert_file");
        Optional<Value> key = file(tls, "key_file");
        Optional<Value> ca = file(tls, "ca_file");
        boolean enabled = tls.get("enabled").map(Value::flag).orElse(cert.isPresent() || ca.isPresent());
        if (cert.isPresent() != key.isPresent()) {
            throw cert.or(() -> key).orElseThrow().refuse("give both tls.cert_file and tls.key_file, or neither.");
        }
        return new ApiAccess(enabled, text(cert), text(key), text(ca));
    }

    private static Optional<Value> file(Section tls, String name) {
        return tls.get(name).filter(value -> !value.text().isEmpty());
    }

    private static String text(Optional<Value> file) {
        return file.map(Value::text).orElse("");
    }
}
