package io.berth.main.daemon;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import io.vertx.core.Vertx;

/** Hands back what glibc would keep for good: the tens of megabytes that the compiler needed for a moment. */
final class NativeHeap {
    private static final long INTERVAL_MS = 20_000;
    private static final int M_TRIM_THRESHOLD = -1;
    private static final int KEPT_BYTES = 1 << 20;

    private NativeHeap() {}

    /** Does nothing with another C library. Java's own option for this is missing from the early updates of 17. */
    static void keepTrimmed(Vertx vertx) {
        if (Platform.isLinux()) {
            vertx.setPeriodic(
                    INTERVAL_MS,
                    timer -> vertx.executeBlocking(NativeHeap::trim, false)
                            .onFailure(notGlibc -> vertx.cancelTimer(timer)));
        }
    }

    private static int trim() {
        NativeLibrary glibc = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME);
        // The trim skips the end of each thread's arena, which is freed only past a threshold that creeps up unless
        // set.
        glibc.getFunction("mallopt").invokeInt(new Object[] {M_TRIM_THRESHOLD, KEPT_BYTES});
        return glibc.getFunction("malloc_trim").invokeInt(new Object[] {0L});
    }
}
