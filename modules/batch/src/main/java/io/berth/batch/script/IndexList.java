package io.berth.batch.script;

import io.berth.api.Limits;
import io.berth.api.v1.ArrayRange;
import io.berth.api.v1.SubmitRequest;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An array's indices as Slurm, PBS and Berth all write them: {@code 0-18:2%5} or {@code 0,1,4-6}. A {@code maxRunning} of 0 is no limit. */
public record IndexList(ArrayRange range, int maxRunning) {
    private static final Pattern RANGE = Pattern.compile("([0-9]+)(?:-([0-9]+)(?::([0-9]+))?)?");

    /** Throws an {@link IllegalArgumentException} with what was expected. */
    public static IndexList parse(String text) {
        String[] parts = text.split("%", 2);
        List<ArrayRange> ranges = Stream.of(
                        parts[0].replaceFirst("^\\[(.*)]$", "$1").split(",", -1))
                .map(item -> range(item, text))
                .toList();
        int maxRunning = parts.length == 1 ? 0 : Values.number(parts[1], 1, Integer.MAX_VALUE);
        return new IndexList(ranges.size() == 1 ? ranges.get(0) : union(ranges, text), maxRunning);
    }

    public void addTo(SubmitRequest.Builder request) {
        request.setArray(range).setMaxRunning(maxRunning);
    }

    private static ArrayRange range(String item, String text) {
        Matcher parts = RANGE.matcher(item);
        if (!parts.matches()) {
            throw Values.expected("FIRST-LAST[:STEP][%MAX] or a list, such as 0-99, 0-18:2%5 or 0,1,4", text);
        }
        int first = Values.number(parts.group(1), 0, Limits.HIGHEST_TASK_INDEX);
        int last = parts.group(2) == null ? first : Values.number(parts.group(2), 0, Limits.HIGHEST_TASK_INDEX);
        int step = parts.group(3) == null ? 1 : Values.number(parts.group(3), 1, Limits.HIGHEST_TASK_INDEX);
        if (last < first) {
            throw Values.expected("the lower index first", text);
        }
        if ((last - first) / step >= Limits.TASKS) {
            throw Values.expected("at most " + Limits.TASKS + " tasks", text);
        }
        return ArrayRange.newBuilder()
                .setFirst(first)
                .setLast(last)
                .setStep(step)
                .build();
    }

    private static ArrayRange union(List<ArrayRange> ranges, String text) {
        Set<Integer> indices = new TreeSet<>();
        int listed = 0;
        for (ArrayRange range : ranges) {
            for (int index = range.getFirst(); index <= range.getLast(); index += range.getStep()) {
                if (++listed > Limits.LISTED_INDICES) {
                    throw Values.expected(
                            "one range, or a list of at most " + Limits.LISTED_INDICES + " indices", text);
                }
                indices.add(index);
            }
        }
        return ArrayRange.newBuilder().addAllIndices(indices).build();
    }
}
