package io.berth.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.config.ConfigException;
import io.berth.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Turns an {@code authorization} header into a caller. The one credential is the admin token of the node's owner. */
public final class Authenticator {
    private static final String SCHEME = "Bearer ";
    private static final int TOKEN_BYTES = 32;

    private final byte[] token;
    private final Caller owner;

    private Authenticator(String token, String account) {
        this.token = token.getBytes(UTF_8);
        this.owner = new Caller(account, true);
    }

    /** Reads the token file, making it first if it is missing. */
    public static Authenticator open(Path tokenFile, String account) {
        if (!Files.exists(tokenFile)) {
            byte[] random = new byte[TOKEN_BYTES];
            new SecureRandom().nextBytes(random);
            PrivateFiles.writeAtomically(tokenFile, (HexFormat.of().formatHex(random) + "\n").getBytes(UTF_8));
        }
        String token;
        try {
            token = new String(Files.readAllBytes(tokenFile), UTF_8).strip();
        } catch (IOException failure) {
            throw new ConfigException("Cannot read " + tokenFile + ": " + failure + ". Check its permissions.");
        }
        if (!token.matches("\\p{Graph}{16,256}")) {
            throw new ConfigException(tokenFile
                    + " does not hold a token of 16 to 256 visible ASCII characters. Delete it to get a new one.");
        }
        return new Authenticator(token, account);
    }

    public Caller authenticate(@Nullable String header) {
        if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw new BerthException(
                    ErrorCode.UNAUTHENTICATED,
                    "this call needs the header 'authorization: Bearer TOKEN'. The token is in $BERTH_HOME/token.");
        }
        if (!MessageDigest.isEqual(header.substring(SCHEME.length()).strip().getBytes(UTF_8), token)) {
            throw new BerthException(
                    ErrorCode.UNAUTHENTICATED,
                    "that token is not this node's. Use the one in $BERTH_HOME/token, and check BERTH_TOKEN, which overrides it.");
        }
        return owner;
    }
}
