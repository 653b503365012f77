package io.berth.service.calls;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.Claim;
import io.berth.api.records.JobRecord;

/**
 * Who is calling, according to their credential and never to their request.
 *
 * @param tokenId of the token whose revocation ends the call, if there is one
 * @param address the IP address that the call comes from, where that is known
 */
public record Caller(String account, boolean admin, Proof proof, String tokenId, String address) {
    public enum Proof {
        /** The file in the node's home. */
        OWNER_TOKEN,
        USER_TOKEN,
        OPERATING_SYSTEM,
        /** A browser that was signed in with one of the others. */
        SESSION,
        /** None was needed, as under {@code auth: none}. */
        NONE
    }

    public Caller(String account, boolean admin, Proof proof) {
        this(account, admin, proof, "", "");
    }

    /** For the few methods that need no credential. */
    public static Caller nobody(String address) {
        return new Caller("", false, Proof.NONE, "", address);
    }

    public Caller from(String ipAddress) {
        return new Caller(account, admin, proof, tokenId, ipAddress);
    }

    /** For the log. */
    public String describe() {
        String credential = switch (proof) {
            case OWNER_TOKEN -> "the owner's token";
            case USER_TOKEN -> "token " + tokenId;
            case OPERATING_SYSTEM -> "local account";
            case SESSION -> tokenId.isEmpty() ? "dashboard" : "dashboard, token " + tokenId;
            case NONE -> "no token";
        };
        return account + " (" + credential + ", " + address + ")";
    }

    public Claim claimForSession() {
        requireNoSession();
        return Claim.newBuilder()
                .setAccount(account)
                .setAdmin(admin)
                .setTokenId(tokenId)
                .setUnproven(proof == Proof.NONE)
                .build();
    }

    /** A session that could make a credential could renew itself for ever. */
    public void requireNoSession() {
        if (proof == Proof.SESSION) {
            throw new BerthException(
                    ErrorCode.FORBIDDEN,
                    "a browser's session cannot make another credential. Use `berth ui` or `berth token create`.");
        }
    }

    public boolean controls(JobRecord job) {
        return admin || account.equals(job.getOwner());
    }

    public void requireControlOf(JobRecord job, String action) {
        if (!controls(job)) {
            throw new BerthException(
                    ErrorCode.FORBIDDEN,
                    "job " + job.getId() + " belongs to " + job.getOwner() + "; only they or an admin may " + action
                            + ".");
        }
    }

    public void requireAdmin(String action) {
        if (!admin) {
            throw new BerthException(ErrorCode.FORBIDDEN, "only an admin may " + action + ".");
        }
    }
}
