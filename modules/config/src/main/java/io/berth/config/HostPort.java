package io.berth.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a node listens. The host is a name or an address, as it was written. */
public record HostPort(String host, int port) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,252}");
    public static final int HIGHEST_PORT = 65_535;
    private static final Pattern FORM = Pattern.compile("(?:\\[(.*)]|([^:]*))(?::(\\d{1,5}))?");

    /** Reads {@code host}, {@code host:port} or {@code [IPv6]:port}. */
    public static Optional<HostPort> parse(String text, int defaultPort) {
        String whole = text.strip().toLowerCase(Locale.ROOT);
        if (isIpv6(whole)) {
            return Optional.of(new HostPort(whole, defaultPort));
        }
        Matcher parts = FORM.matcher(whole);
        if (!parts.matches()) {
            return Optional.empty();
        }
        boolean bracketed = parts.group(1) != null;
        String host = parts.group(bracketed ? 1 : 2);
        int port = parts.group(3) == null ? defaultPort : Integer.parseInt(parts.group(3));
        return (bracketed ? isIpv6(host) : isName(host)) && port <= HIGHEST_PORT
                ? Optional.of(new HostPort(host, port))
                : Optional.empty();
    }

    /** An IPv4 address passes for one. */
    static boolean isName(String host) {
        return NAME.matcher(host).matches();
    }

    /** By URI's rules, since InetAddress may ask DNS about what it cannot read. */
    static boolean isIpv6(String host) {
        try {
            return host.matches("[\\p{XDigit}.]*+:[\\p{XDigit}:.]{1,44}")
                    && new URI("//[" + host + "]").getHost() != null;
        } catch (URISyntaxException | NumberFormatException malformed) {
            return false;
        }
    }

    static boolean isHost(String host) {
        return isName(host) || isIpv6(host);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
