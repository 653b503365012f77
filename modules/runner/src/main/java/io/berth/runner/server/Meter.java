package io.berth.runner.server;

import io.berth.api.v1.Consumption;
import io.berth.runner.os.Usage;
import io.berth.runner.wire.AttemptState;
import java.util.stream.LongStream;

/** The highest readings of what an attempt has used, and when the next is due. The lock of {@link Attempts} guards it. */
final class Meter {
    private static final long FIRST_MILLIS = 100;
    private static final long PERIOD_MILLIS = 1000;
    private static final long MEBIBYTE = 1 << 20;
    /** A peak is journaled again once it has grown by an eighth, so a steady job writes nothing. */
    private static final int GROWTH_TO_RECORD = 8;

    private final long startMillis;
    private final long limitBytes;
    private final Consumption.Builder used;
    private boolean overLimit;
    private long due;

    Meter(AttemptState state) {
        this.startMillis = state.getStartUptimeMs();
        this.limitBytes = Integer.toUnsignedLong(state.getLimits().getMemoryMb()) * MEBIBYTE;
        this.used = state.getUsed().toBuilder();
        this.due = startMillis + FIRST_MILLIS;
    }

    long due() {
        return due;
    }

    Consumption used() {
        return used.build();
    }

    /** At any reading so far. */
    boolean isOverLimit() {
        return overLimit;
    }

    boolean hasOutgrown(Consumption recorded) {
        return used.getPeakMemoryMb() > recorded.getPeakMemoryMb() + recorded.getPeakMemoryMb() / GROWTH_TO_RECORD;
    }

    void read(Usage usage, long now) {
        usage.cpuMillis().ifPresent(millis -> used.setCpuSeconds(Math.max(used.getCpuSeconds(), millis / 1000.0)));
        // The last reading of a job too short for any other finds nothing held, which is no peak.
        LongStream.concat(usage.memoryBytes().stream(), usage.peakBytes().stream())
                .filter(bytes -> bytes > 0)
                .forEach(bytes -> used.setPeakMemoryMb(
                        (int) Math.max(used.getPeakMemoryMb(), (bytes + MEBIBYTE - 1) / MEBIBYTE)));
        overLimit |= limitBytes > 0
                && (usage.killedForMemory() || usage.memoryBytes().orElse(0) > limitBytes);
        // Sooner while it is young. Then on the second, so that one wake-up serves all attempts.
        long age = now - startMillis;
        due = age < PERIOD_MILLIS
                ? now + Math.max(age, FIRST_MILLIS)
                : now - Math.floorMod(now, PERIOD_MILLIS) + PERIOD_MILLIS;
    }
}
