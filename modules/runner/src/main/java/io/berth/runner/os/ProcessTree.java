package io.berth.runner.os;

/** The processes of one attempt, wherever they have moved to. */
public interface ProcessTree {
    /** Of the first process; 0 if it was never found. */
    int pid();

    /** Tells the first process from a later one with its pid. */
    long birth();

    boolean firstIsRunning();

    /** Sends a signal, named as in {@code USR1}, to the program that is meant to act on it. */
    void warn(String signal);

    /**
     * Asks every process to end, once. Calling it again spares what they have started in order to clean up.
     *
     * @return false if none is left
     */
    boolean terminate();

    /**
     * Ends every process by force.
     *
     * @return false if none is left
     */
    boolean kill();

    /**
     * Called about once a second while the attempt runs, and once after its last process has gone. The supervisor keeps
     * the highest of each measure, and ends an attempt whose memory is over its limit.
     */
    default Usage usage() {
        return Usage.UNKNOWN;
    }

    /** Frees what the system holds for the attempt. It is the last call, and no process is left. */
    default void release() {}
}
