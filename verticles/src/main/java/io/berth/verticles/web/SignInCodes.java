package io.berth.verticles.web;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.Claim;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;

/** The codes in the links that {@code berth ui} prints. Each is good once and briefly, since links end up in histories. */
final class SignInCodes {
    static final Duration LIFE = Duration.ofMinutes(5);

    private static final int CODE_BYTES = 16;
    private static final int KEPT = 10_000;

    private final SecureRandom random = new SecureRandom();
    private final Cache<String, Claim> claims;

    SignInCodes(Ticker ticker) {
        this.claims = CacheBuilder.newBuilder()
                .ticker(ticker)
                .expireAfterWrite(LIFE)
                .maximumSize(KEPT)
                .build();
    }

    String issue(Claim claim) {
        byte[] bytes = new byte[CODE_BYTES];
        random.nextBytes(bytes);
        String code = HexFormat.of().formatHex(bytes);
        claims.put(code, claim);
        return code;
    }

    Claim redeem(String code) {
        Claim claim = claims.getIfPresent(code);
        if (claim == null) {
            throw new BerthException(
                    ErrorCode.UNAUTHENTICATED,
                    "that link has been used, or has expired. Run `berth ui` for a new one.");
        }
        claims.invalidate(code);
        return claim;
    }
}
