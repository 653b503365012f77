package io.berth.service.access;

import io.berth.api.bus.Claim;
import io.berth.service.calls.Caller;
import java.security.SecureRandom;
import java.time.Duration;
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

    private final Signer signer;
    private final LongSupplier nanoTime;

    public LocalCredentials(LongSupplier nanoTime) {
        byte[] key = new byte[KEY_BYTES];
        new SecureRandom().nextBytes(key);
        this.signer = new Signer(PREFIX, key);
        this.nanoTime = nanoTime;
    }

    public String issue(String account, boolean admin) {
        return signer.sign(Claim.newBuilder()
                .setAccount(account)
                .setAdmin(admin)
                .setExpiry(nanoTime.getAsLong() + LIFE.toNanos())
                .build());
    }

    static boolean isOne(String offered) {
        return offered.startsWith(PREFIX);
    }

    Optional<Caller> check(String offered) {
        return signer.check(offered, nanoTime.getAsLong())
                .map(claim -> new Caller(claim.getAccount(), claim.getAdmin(), Caller.Proof.OPERATING_SYSTEM));
    }
}
