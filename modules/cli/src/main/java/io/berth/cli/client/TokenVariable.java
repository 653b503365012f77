package io.berth.cli.client;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import java.util.Map;
import java.util.Optional;

/** The variable that overrides every other credential. */
public final class TokenVariable {
    public static final String NAME = "BERTH_TOKEN";

    private TokenVariable() {}

    public static Optional<String> in(Map<String, String> environment) {
        return Optional.of(environment.getOrDefault(NAME, "").strip())
                .filter(given -> !given.isEmpty())
                .map(given -> checked(given, NAME));
    }

    /** A token from any source, if it can go in a header. */
    public static String checked(String token, String source) {
        if (!isWellFormed(token)) {
            throw new BerthException(
                    ErrorCode.UNAUTHENTICATED,
                    source + " does not hold a token, which is one word of ASCII characters.");
        }
        return token;
    }

    static boolean isWellFormed(String token) {
        return token.matches("[!-~]+");
    }
}
