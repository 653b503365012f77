package io.berth.runner.server;

import io.berth.runner.wire.AttemptState;

/** The uptimes at which an attempt's walltime acts. Pure. */
final class Walltime {
    private Walltime() {}

    static long end(AttemptState state) {
        return state.getWalltimeMs() == 0 ? Attempt.NEVER : state.getStartUptimeMs() + state.getWalltimeMs();
    }

    /** A warning that does not fit comes halfway, for at the start it would meet a program with no handler yet. */
    static long warning(AttemptState state) {
        long walltime = state.getWalltimeMs();
        if (walltime == 0 || state.getWarningSignal().isEmpty()) {
            return Attempt.NEVER;
        }
        return end(state) - (state.getWarningMs() < walltime ? state.getWarningMs() : walltime / 2);
    }
}
