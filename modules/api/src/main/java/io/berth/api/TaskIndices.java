package io.berth.api;

import io.berth.api.records.JobSpec;
import java.util.OptionalInt;

/** Between a task's position in its job, counted from 0, and the index that users see. They differ only in arrays. */
public final class TaskIndices {
    private TaskIndices() {}

    public static int indexAt(JobSpec spec, int position) {
        return spec.getArray().getFirst() + position * step(spec);
    }

    /** Empty if the job has no such task. */
    public static OptionalInt positionOf(JobSpec spec, int index) {
        int offset = index - spec.getArray().getFirst();
        boolean exists =
                index >= 0 && offset >= 0 && offset % step(spec) == 0 && offset / step(spec) < spec.getTaskCount();
        return exists ? OptionalInt.of(offset / step(spec)) : OptionalInt.empty();
    }

    /** As {@code --array} takes them: "0-99:3%4". */
    public static String describe(JobSpec spec) {
        int limit = spec.getArray().getMaxRunning();
        return indexAt(spec, 0) + "-" + indexAt(spec, spec.getTaskCount() - 1)
                + (step(spec) > 1 ? ":" + step(spec) : "") + (limit > 0 ? "%" + limit : "");
    }

    private static int step(JobSpec spec) {
        return Math.max(1, spec.getArray().getStep());
    }
}
