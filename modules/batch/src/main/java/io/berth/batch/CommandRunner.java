package io.berth.batch;

/** Runs the commands of a batch system, or {@code ssh}. Any thread may call it. */
interface CommandRunner {
    /** Throws if the command passes its time limit or prints without end, and a {@link NotRunException} if it cannot be started. */
    Reply run(Command command) throws BatchException;
}
