package io.berth.cli.commands;

import io.berth.api.UserToken;
import io.berth.cli.client.Login;
import io.berth.config.HostPort;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A node's API as {@code login} takes it: {@code https://host:port}, of which only the host is needed. */
final class NodeUrl implements ITypeConverter<HostPort> {
    @Override
    public HostPort convert(String text) {
        // Not quoted back, since that would put it in logs too.
        if (UserToken.parse(text).isPresent() || text.contains("@")) {
            throw new TypeConversionException("expected a URL alone; the token goes on stdin or in BERTH_TOKEN");
        }
        return HostPort.parse(text.replaceFirst("(?i)^https://", "").replaceFirst("/$", ""), Login.DEFAULT_PORT)
                .filter(node -> node.port() != 0)
                .orElseThrow(() -> Converters.expected("https://HOST[:PORT]", text));
    }
}
