package io.berth.config;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a master's gossip port is. The host is a name or an address, as it was written. */
public record HostPort(String host, int port) {
    static final String HOST = "[A-Za-z0-9][A-Za-z0-9._-]{0,252}";
    static final String IPV6 = "[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*";
    public static final int HIGHEST_PORT = 65_535;
    private static final Pattern FORM =
            Pattern.compile("(?:\\[(" + IPV6 + ")]|(" + HOST + "))(?::(\\d{1,5}))?|(" + IPV6 + ")");

    /** Reads {@code host}, {@code host:port} or {@code [IPv6]:port}. */
    public static Optional<HostPort> parse(String text, int defaultPort) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        String host =
                parts.group(1) != null ? parts.group(1) : parts.group(2) != null ? parts.group(2) : parts.group(4);
        int port = parts.group(3) == null ? defaultPort : Integer.parseInt(parts.group(3));
        return Optional.of(new HostPort(host.toLowerCase(Locale.ROOT), port)).filter(parsed -> port <= HIGHEST_PORT);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
