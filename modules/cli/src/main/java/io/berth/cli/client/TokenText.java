package io.berth.cli.client;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.UserToken;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;

/** A token, however it was saved or pasted. No refusal repeats it. */
public final class TokenText {
    private static final int MAX_BYTES = 1024;

    private TokenText() {}

    /** The result can go in a header. {@code source} is what a refusal calls the text. */
    public static String tokenIn(String text, String source) {
        // A token is ASCII, so this also drops a byte order mark and the other half of UTF-16.
        String token = text.replaceAll("[^\\x01-~]", "").strip();
        if (!isOneWord(token)) {
            throw new BerthException(
                    ErrorCode.UNAUTHENTICATED,
                    source + " does not hold a token, which is one word of ASCII characters.");
        }
        // Anything else goes as it is, since an owner may choose any token.
        String usersForm = token.replaceAll("[\"']", "").toLowerCase(Locale.ROOT);
        if (!usersForm.matches("berth_[0-9a-f]{12}_.*")) {
            return token;
        }
        return UserToken.parse(usersForm)
                .map(UserToken::text)
                .orElseThrow(() -> new BerthException(
                        ErrorCode.UNAUTHENTICATED,
                        "the token in " + source
                                + " is cut short or altered. Copy the whole line that `berth token create` printed."));
    }

    /** Reads no further than the first line that is not blank, since a pipe may stay open. */
    public static String firstLine(InputStream input) throws IOException {
        StringBuilder line = new StringBuilder();
        boolean begun = false;
        for (int next = input.read();
                next >= 0 && !(begun && next == '\n') && line.length() < MAX_BYTES;
                next = input.read()) {
            line.append((char) next);
            begun |= next > ' ' && next <= '~';
        }
        return line.toString();
    }

    static boolean isOneWord(String token) {
        return token.matches("[!-~]+");
    }
}
