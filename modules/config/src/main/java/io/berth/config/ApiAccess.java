package io.berth.config;

/** The site's own certificates for the API. Each file's name is empty if it was not given. */
public record ApiAccess(boolean siteTls, String certFile, String keyFile, String caFile) {
    static ApiAccess read(Section root) {
        root.get("auth")
                .filter(value -> value.oneOf("token", "none").equals("none"))
                .ifPresent(value -> {
                    throw value.refuse(
                            "every call needs a credential, so auth must be token. Change or remove the setting.");
                });
        Section tls = root.section("tls");
        return new ApiAccess(
                tls.get("enabled").map(Value::flag).orElse(false),
                file(tls, "cert_file"),
                file(tls, "key_file"),
                file(tls, "ca_file"));
    }

    private static String file(Section tls, String name) {
        return tls.get(name).map(Value::text).orElse("");
    }
}
