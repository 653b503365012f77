package io.berth.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Optional;

/**
 * Who is told when a job ends. docs/notifications.md says what they get.
 *
 * @param webhook an http or https URL with a host
 * @param command a line for the shell
 * @param timeout for one request or one run of the command; above zero
 */
public record JobEndHooks(Optional<URI> webhook, Optional<String> command, Duration timeout) {

    static JobEndHooks read(Section section) {
        return new JobEndHooks(
                section.get("webhook", JobEndHooks::url).orNone(),
                section.get("command", value -> value.text("one line for the shell, in quotes"))
                        .shownAs(SettingText::shellLines)
                        .orNone(),
                section.get("timeout", Value::positiveDuration).orElse(Duration.ofSeconds(30)));
    }

    /** A webhook's URL is often its secret, so the refusal does not repeat it. */
    private static URI url(Value value) {
        String expected = "expected an http or https URL, such as https://example.org/hook";
        URI url;
        try {
            url = new URI(value.text("a URL"));
        } catch (URISyntaxException malformed) {
            throw value.refuse(expected + " (" + malformed.getReason() + ").");
        }
        boolean web = "http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme());
        if (!web || url.getHost() == null || url.getPort() > HostPort.HIGHEST_PORT) {
            throw value.refuse(expected + ".");
        }
        return url;
    }
}
