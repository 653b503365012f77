package io.berth.config;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the settings that would open a node to other machines, and refuses to run as if they had been obeyed. */
final class OneMachine {
    static final String ROLE = "both";
    static final String LOOPBACK = "127.0.0.1";

    private static final Pattern IPV4_LOOPBACK = Pattern.compile("127(\\.(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)){3}");
    private static final Pattern HOST_AND_PORT = Pattern.compile("^(?:\\[(.*)]|([^:]*))(?::\\d{1,5})?$");

    private OneMachine() {}

    static String role(Value value) {
        if (!value.oneOf("master", "worker", ROLE).equals(ROLE)) {
            throw refuse(value, "the role must be " + ROLE);
        }
        return ROLE;
    }

    /** Gives an IP address, so that nobody has to resolve it. */
    static String bindAddress(Value value) {
        return loopback(value.text()).orElseThrow(() -> notLoopback(value));
    }

    /** The settings that have a single acceptable meaning, and so need no accessor. */
    static void checkAccess(Section root) {
        for (Value master : root.get("master_addr").map(Value::items).orElse(List.of())) {
            if (loopback(HOST_AND_PORT.matcher(master.text()).replaceFirst("$1$2"))
                    .isEmpty()) {
                throw notLoopback(master);
            }
        }
        root.get("auth")
                .filter(value -> value.oneOf("token", "none").equals("none"))
                .ifPresent(value -> {
                    throw refuse(value, "auth must be token");
                });
        Section tls = root.section("tls");
        tls.get("enabled").filter(Value::flag).ifPresent(value -> {
            throw refuse(value, "its API is on loopback, and tls.enabled must be false");
        });
        // A Tasch file has these even with TLS off.
        List.of("cert_file", "key_file", "ca_file")
                .forEach(name -> tls.get(name).ifPresent(Value::text));
    }

    private static Optional<String> loopback(String host) {
        if (host.equalsIgnoreCase("localhost")) {
            return Optional.of(LOOPBACK);
        }
        return Optional.of(host).filter(IPV4_LOOPBACK.asMatchPredicate().or("::1"::equals));
    }

    private static ConfigException notLoopback(Value value) {
        return refuse(value, "this must be a loopback address such as " + LOOPBACK);
    }

    private static ConfigException refuse(Value value, String rule) {
        return value.refuse("this release of Berth runs on one machine, so " + rule + ", not "
                + Quoting.quote(value.text()) + ". Change or remove the setting.");
    }
}
