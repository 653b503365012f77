package io.berth.batch;

/** What a batch system says of one of its jobs. */
public enum BatchState {
    WAITING,
    RUNNING,
    /** It says so, or it answers clearly that it has no such job. */
    ENDED,
    /** No answer, or none that can be read. It may still run. */
    UNKNOWN
}
