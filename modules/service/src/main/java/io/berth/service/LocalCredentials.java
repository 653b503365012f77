package io.berth.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * Turns the kernel's word on who a local caller is into a credential for the calls of the next minute. The key lives in
 * memory alone, so a credential is good for no other node and dies with this one. Thread-safe.
 */
public final class LocalCredentials {
    static final Duration LIFE = Duration.ofMinutes(1);
    private static final String PREFIX = "local.";
    private static final int KEY_BYTES = 32;

    private final HashFunction mac;
    private final LongSupplier nanoTime;

    public LocalCredentials(LongSupplier nanoTime) {
        byte[] key = new byte[KEY_BYTES];
        new SecureRandom().nextBytes(key);
        this.mac = Hashing.hmacSha256(key);
        this.nanoTime = nanoTime;
    }

    public String issue(String account, boolean admin) {
        String claim = (nanoTime.getAsLong() + LIFE.toNanos()) + " " + admin + " " + account;
        return signed(PREFIX + HexFormat.of().formatHex(claim.getBytes(UTF_8)));
    }

    static boolean isOne(String offered) {
        return offered.startsWith(PREFIX);
    }

    Optional<Caller> check(String offered) {
        String body = offered.substring(0, Math.max(0, offered.lastIndexOf('.')));
        if (!MessageDigest.isEqual(signed(body).getBytes(UTF_8), offered.getBytes(UTF_8))) {
            return Optional.empty();
        }
        String[] claim = new String(HexFormat.of().parseHex(body.substring(PREFIX.length())), UTF_8).split(" ", 3);
        return Long.parseLong(claim[0]) - nanoTime.getAsLong() > 0
                ? Optional.of(new Caller(claim[2], Boolean.parseBoolean(claim[1]), Caller.Proof.OPERATING_SYSTEM))
                : Optional.empty();
    }

    private String signed(String body) {
        return body + "." + mac.hashString(body, UTF_8);
    }
}
