package io.berth.runner.os;

import java.io.File;

/** Whether a log has room to grow. */
public final class LogSpace {
    private static final long MIN_FREE_BYTES = 1 << 20;

    private LogSpace() {}

    /** A full disk still takes an empty file, and the job would then fail at its first line of output. */
    public static void require(File log) throws StartException {
        // Some file systems report no sizes at all.
        if (log.getUsableSpace() < MIN_FREE_BYTES && log.getTotalSpace() > 0) {
            throw StartException.ofNode("the disk that holds '" + log.getParent() + "' is full");
        }
    }
}
