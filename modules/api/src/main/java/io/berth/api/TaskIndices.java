package io.berth.api;

import io.berth.api.records.ArraySpec;
import io.berth.api.records.JobSpec;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.StringJoiner;

/** Between a task's position in its job, counted from 0, and the index that users see. They differ only in arrays. */
public final class TaskIndices {
    private TaskIndices() {}

    /** For a position that the job lacks, it is an index that the job lacks. */
    public static int indexAt(JobSpec spec, int position) {
        ArraySpec array = spec.getArray();
        if (array.getIndicesCount() == 0) {
            return array.getFirst() + position * step(spec);
        }
        return position >= 0 && position < array.getIndicesCount()
                ? array.getIndices(position)
                : Limits.HIGHEST_TASK_INDEX + 1;
    }

    /** Empty if the job has no such task. */
    public static OptionalInt positionOf(JobSpec spec, int index) {
        if (spec.getArray().getIndicesCount() > 0) {
            int position = Collections.binarySearch(spec.getArray().getIndicesList(), index);
            return position < 0 ? OptionalInt.empty() : OptionalInt.of(position);
        }
        int offset = index - spec.getArray().getFirst();
        boolean exists =
                index >= 0 && offset >= 0 && offset % step(spec) == 0 && offset / step(spec) < spec.getTaskCount();
        return exists ? OptionalInt.of(offset / step(spec)) : OptionalInt.empty();
    }

    /** As {@code --array} takes them: "0-99:3%4". */
    public static String describe(JobSpec spec) {
        int limit = spec.getArray().getMaxRunning();
        String indices = spec.getArray().getIndicesCount() > 0
                ? runs(spec.getArray().getIndicesList())
                : indexAt(spec, 0) + "-" + indexAt(spec, spec.getTaskCount() - 1)
                        + (step(spec) > 1 ? ":" + step(spec) : "");
        return indices + (limit > 0 ? "%" + limit : "");
    }

    /** "0-2,7". */
    private static String runs(List<Integer> indices) {
        StringJoiner runs = new StringJoiner(",");
        for (int start = 0, end = 0; start < indices.size(); start = ++end) {
            while (end + 1 < indices.size() && indices.get(end + 1) == indices.get(end) + 1) {
                end++;
            }
            runs.add(indices.get(start) + (end > start ? "-" + indices.get(end) : ""));
        }
        return runs.toString();
    }

    private static int step(JobSpec spec) {
        return Math.max(1, spec.getArray().getStep());
    }
}
