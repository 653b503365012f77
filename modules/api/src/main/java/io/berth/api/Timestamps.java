package io.berth.api;

import com.google.protobuf.Timestamp;

/** Records hold Unix milliseconds; the API holds timestamps. */
public final class Timestamps {
    private Timestamps() {}

    public static Timestamp ofMillis(long millis) {
        return Timestamp.newBuilder()
                .setSeconds(Math.floorDiv(millis, 1000))
                .setNanos(Math.floorMod(millis, 1000) * 1_000_000)
                .build();
    }
}
