package io.berth.main;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import io.vertx.core.Vertx;

/** Hands back what glibc would keep for good: the tens of megabytes that the compiler needed for a moment. */
final class NativeHeap {
    private static final long INTERVAL_MS = 20_000;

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
        return NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                .getFunction("malloc_trim")
                .invokeInt(new Object[] {0L});
    }
}
