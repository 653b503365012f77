package io.berth.batch;

import java.time.Duration;
import java.util.Locale;
import java.util.OptionalLong;

/**
 * What one batch job asks for, all of it on one machine.
 *
 * @param node empty for any
 * @param walltime zero leaves the limit to the queue
 */
record BatchRequest(int cpus, OptionalLong memoryMb, int gpus, Duration walltime, String node) {
    /** HH:MM:SS, which every batch system reads, rounded up. */
    String clockTime() {
        Duration whole = walltime.plusMillis(999);
        return String.format(
                Locale.ROOT, "%02d:%02d:%02d", whole.toHours(), whole.toMinutesPart(), whole.toSecondsPart());
    }
}
