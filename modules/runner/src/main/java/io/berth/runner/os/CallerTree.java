package io.berth.runner.os;

import io.berth.runner.wire.HoldState;

/**
 * The processes of an attempt whose command is run by its caller. The caller stands in for the first process, but is
 * not one of the attempt's: {@link #terminate} and {@link #kill} spare it.
 */
public interface CallerTree extends ProcessTree {
    /** What a later supervisor needs, beside the pid, the birth and the mark. */
    HoldState state();

    /** Cheap enough to call often, which keeps track of processes that later lose both their parent and their mark. */
    boolean commandIsRunning();

    void resumeCaller();

    void killCaller();
}
