package io.berth.scheduling.queue;

import io.berth.api.records.Resources;
import io.berth.scheduling.requirement.Requirement;
import java.util.Set;

/** Everything that decides where and when a job fits. If one job of a shape does not fit, none does. */
public record Shape(
        Resources needs,
        Requirement requirement,
        Requirement preference,
        int tasksAtOnce,
        long walltimeMs,
        Set<String> excludedKinIds,
        String owner,
        boolean byAdmin,
        boolean insistsOnPreference) {
    /** Without what time changes: being turned away, and waiting for a preferred pool. */
    public Shape atAnyTime() {
        return new Shape(needs, requirement, preference, tasksAtOnce, walltimeMs, Set.of(), owner, byAdmin, false);
    }

    /** Whether a new sample may change which nodes it accepts. */
    boolean readsSamples() {
        return requirement.readsSamples() || (insistsOnPreference && preference.readsSamples());
    }
}
