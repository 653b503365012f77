package io.berth.service.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.protobuf.InvalidProtocolBufferException;
import io.berth.api.bus.Claim;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;

/** Turns a claim into text that only the holder of the key could have made, and back. Thread-safe. */
final class Signer {
    private final String prefix;
    private final HashFunction mac;

    Signer(String prefix, byte[] key) {
        this.prefix = prefix;
        this.mac = Hashing.hmacSha256(key);
    }

    String sign(Claim claim) {
        return signed(prefix + HexFormat.of().formatHex(claim.toByteArray()));
    }

    /** Empty unless this signer made it, and it has not expired. */
    Optional<Claim> check(String offered, long now) {
        String body = offered.substring(0, Math.max(0, offered.lastIndexOf('.')));
        if (!MessageDigest.isEqual(signed(body).getBytes(UTF_8), offered.getBytes(UTF_8))) {
            return Optional.empty();
        }
        try {
            return Optional.of(Claim.parseFrom(HexFormat.of().parseHex(body.substring(prefix.length()))))
                    .filter(claim -> claim.getExpiry() - now > 0);
        } catch (InvalidProtocolBufferException impossible) {
            throw new IllegalStateException("a claim that was signed here cannot be read", impossible);
        }
    }

    private String signed(String body) {
        return body + "." + mac.hashString(body, UTF_8);
    }
}
