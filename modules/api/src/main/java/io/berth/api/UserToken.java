package io.berth.api;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A user's token as it is written: {@code berth_ID_SECRET_AUTHORITY}. The last part is the fingerprint of the cluster's
 * certificate authority, so whoever is handed a token can also tell the cluster from an impostor.
 */
public record UserToken(String id, String secret, String authority) {
    private static final int ID_BYTES = 6;
    private static final int SECRET_BYTES = 24;
    private static final int FINGERPRINT_BYTES = 16;
    private static final Pattern FORM =
            Pattern.compile("berth_" + hex(ID_BYTES) + "_" + hex(SECRET_BYTES) + "_" + hex(FINGERPRINT_BYTES));

    public static UserToken generate(SecureRandom random, String authority) {
        return new UserToken(randomHex(random, ID_BYTES), randomHex(random, SECRET_BYTES), authority);
    }

    public static Optional<UserToken> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? Optional.of(new UserToken(parts.group(1), parts.group(2), parts.group(3)))
                : Optional.empty();
    }

    public static boolean isId(String text) {
        return text.matches(hex(ID_BYTES));
    }

    public static String fingerprint(X509Certificate authority) {
        return HexFormat.of().formatHex(sha256(authority.getPublicKey().getEncoded()), 0, FINGERPRINT_BYTES);
    }

    public String text() {
        return "berth_" + id + "_" + secret + "_" + authority;
    }

    /** The secret is random and long, so a slow hash would add nothing. */
    public byte[] secretHash() {
        return sha256(secret.getBytes(US_ASCII));
    }

    /** Leaves the secret out. */
    @Override
    public String toString() {
        return id;
    }

    private static String hex(int bytes) {
        return "([0-9a-f]{" + 2 * bytes + "})";
    }

    private static String randomHex(SecureRandom random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    private static byte[] sha256(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
