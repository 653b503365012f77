package io.berth.api;

import io.berth.api.v1.JobState;

/** Facts about the states of jobs and tasks. */
public final class JobStates {
    private JobStates() {}

    public static boolean hasEnded(JobState state) {
        return state == JobState.COMPLETED || state == JobState.FAILED || state == JobState.CANCELLED;
    }
}
