package io.berth.batch;

/** Runs the commands of a batch system, or {@code ssh}. Any thread may call it. */
interface CommandRunner {
    /** Throws if the command cannot be started, passes its time limit, or prints without end. */
    Reply run(Command command) throws BatchException;
}
