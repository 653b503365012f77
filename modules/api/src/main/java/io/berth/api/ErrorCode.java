package io.berth.api;

/** Why a request was refused. The names are part of the API; each has the gRPC status that carries it. */
public enum ErrorCode {
    BAD_REQUEST(3),
    BAD_REQUIREMENT(3),
    NOT_FOUND(5),
    KEY_REUSED(6),
    NAME_TAKEN(6),
    /** The job is not in a state in which that can be done. */
    WRONG_STATE(9),
    FORBIDDEN(7),
    TOO_LARGE(8),
    QUEUE_FULL(8),
    DISK_FULL(8),
    /** The node is stopping and takes no new jobs. */
    DRAINING(14),
    /** The request may or may not have taken effect; it is safe to repeat with the same key. */
    UNAVAILABLE(14),
    INTERNAL(13),
    UNAUTHENTICATED(16);

    private final int grpcStatus;

    ErrorCode(int grpcStatus) {
        this.grpcStatus = grpcStatus;
    }

    public int grpcStatus() {
        return grpcStatus;
    }
}
