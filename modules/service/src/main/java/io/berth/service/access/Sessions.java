package io.berth.service.access;

import io.berth.api.bus.Claim;
import io.berth.service.calls.Caller;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;

/**
 * The credentials of signed-in browsers. They are signed with the owner's token and kept nowhere, so they outlive a
 * restart, are good on this node alone, and all end when that token is replaced. Thread-safe.
 */
public final class Sessions {
    public static final Duration LIFE = Duration.ofDays(30);

    private static final String PREFIX = "session.";

    private final Signer signer;
    private final Clock clock;

    public Sessions(OwnerToken owner, Clock clock) {
        this.signer = owner.signer(PREFIX);
        this.clock = clock;
    }

    public String issue(Claim claim) {
        return signer.sign(
                claim.toBuilder().setExpiry(clock.millis() + LIFE.toMillis()).build());
    }

    static boolean isOne(String offered) {
        return offered.startsWith(PREFIX);
    }

    /** One that was had for nothing ends as soon as the node needs tokens. */
    Optional<Caller> check(String offered, boolean tokensNeeded) {
        return signer.check(offered, clock.millis())
                .filter(claim -> !(claim.getUnproven() && tokensNeeded))
                .map(claim ->
                        new Caller(claim.getAccount(), claim.getAdmin(), Caller.Proof.SESSION, claim.getTokenId(), ""));
    }
}
