package io.berth.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.config.ConfigException;
import io.berth.config.PrivateFiles;
import io.berth.service.calls.Caller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/** The admin token of the node's owner. It is good on this node alone, and needs no leader to be checked. */
public final class OwnerToken {
    private static final int TOKEN_BYTES = 32;

    private final byte[] token;
    private final Caller owner;

    private OwnerToken(String token, String account) {
        this.token = token.getBytes(UTF_8);
        this.owner = new Caller(account, true, Caller.Proof.OWNER_TOKEN);
    }

    /** Reads the token file, making it first if it is missing. */
    public static OwnerToken open(Path tokenFile, String account) {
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
        return new OwnerToken(token, account);
    }

    Optional<Caller> check(String offered) {
        return MessageDigest.isEqual(offered.getBytes(UTF_8), token) ? Optional.of(owner) : Optional.empty();
    }

    Signer signer(String prefix) {
        return new Signer(prefix, token);
    }

    /** Who a caller without a credential is, where none is needed. */
    Caller standIn() {
        return new Caller(owner.account(), true, Caller.Proof.NONE);
    }
}
