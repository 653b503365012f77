package io.berth.service;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.records.JobRecord;

/** Who is calling, according to their credential and never to their request. */
public record Caller(String account, boolean admin, Proof proof) {
    public enum Proof {
        /** The file in the node's home. */
        OWNER_TOKEN,
        /** The only kind that can be revoked. */
        USER_TOKEN,
        OPERATING_SYSTEM
    }

    boolean controls(JobRecord job) {
        return admin || account.equals(job.getOwner());
    }

    void requireControlOf(JobRecord job, String action) {
        if (!controls(job)) {
            throw new BerthException(
                    ErrorCode.FORBIDDEN,
                    "job " + job.getId() + " belongs to " + job.getOwner() + "; only they or an admin may " + action
                            + ".");
        }
    }

    void requireAdmin(String action) {
        if (!admin) {
            throw new BerthException(ErrorCode.FORBIDDEN, "only an admin may " + action + ".");
        }
    }
}
