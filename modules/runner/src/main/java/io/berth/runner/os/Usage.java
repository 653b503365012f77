package io.berth.runner.os;

import java.util.OptionalLong;

/**
 * What an attempt's processes have used, together. A measure that the system cannot take is empty.
 *
 * @param cpuMillis user and system time, with that of the processes that have ended
 * @param memoryBytes held at this moment, with a page that they share counted once
 * @param peakBytes the most that they have held, if the system keeps that itself
 * @param killedForMemory the system ended one of them for passing the attempt's own limit
 */
public record Usage(OptionalLong cpuMillis, OptionalLong memoryBytes, OptionalLong peakBytes, boolean killedForMemory) {
    public static final Usage UNKNOWN =
            new Usage(OptionalLong.empty(), OptionalLong.empty(), OptionalLong.empty(), false);
}
