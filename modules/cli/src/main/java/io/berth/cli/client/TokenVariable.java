package io.berth.cli.client;

import java.util.Map;
import java.util.Optional;

/** The variable that overrides every other credential. */
public final class TokenVariable {
    public static final String NAME = "BERTH_TOKEN";

    private TokenVariable() {}

    public static Optional<String> in(Map<String, String> environment) {
        return Optional.of(environment.getOrDefault(NAME, "").strip())
                .filter(given -> !given.isEmpty())
                .map(given -> TokenText.tokenIn(given, NAME));
    }
}
