package io.berth.service.submission;

import static io.berth.service.calls.Checks.require;
import static io.berth.service.calls.Checks.requireNoNul;
import static io.berth.service.calls.Checks.requireSize;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.records.ArraySpec;
import io.berth.api.records.JobSpec;
import io.berth.api.v1.ArrayRange;
import io.berth.api.v1.SubmitRequest;
import io.berth.service.calls.Checks;

/** Checks how many tasks a submission has: one, a range of indices, or a list of commands. */
final class ArrayRequests {
    private ArrayRequests() {}

    static void addTasks(JobSpec.Builder spec, SubmitRequest request) {
        boolean listed = !request.getCommandLines().isEmpty();
        if (!listed && !request.hasArray()) {
            require(request.getMaxRunning() == 0, "max_running needs an array or command_lines.");
            spec.setTaskCount(1);
            return;
        }
        require(!(listed && request.hasArray()), "give either an array or command_lines, not both.");
        require(request.getMaxRunning() >= 0, "max_running must be at most " + Integer.MAX_VALUE + ".");
        ArraySpec.Builder array = ArraySpec.newBuilder().setStep(1).setMaxRunning(request.getMaxRunning());
        int count = listed ? countLines(request.getCommandLines()) : countIndices(request.getArray(), array);
        if (count > Limits.TASKS) {
            throw new BerthException(
                    ErrorCode.TOO_LARGE,
                    "the job has " + count + " tasks, and the limit is " + Limits.TASKS + ". Split it.");
        }
        spec.setArray(array).setTaskCount(count).setListedCommands(listed);
    }

    static ByteString firstLine(ByteString lines) {
        int end = 0;
        while (end < lines.size() && lines.byteAt(end) != '\n') {
            end++;
        }
        // A copy, since a slice would keep the whole list in memory for as long as the record.
        return ByteString.copyFrom(lines.substring(0, end).toByteArray());
    }

    private static int countListedIndices(ArrayRange range, ArraySpec.Builder array) {
        Checks.requireCount("listed indices", range.getIndicesCount(), Limits.LISTED_INDICES);
        require(
                range.getFirst() == 0 && range.getLast() == 0 && range.getStep() == 0,
                "give an array either indices, or first, last and step.");
        int previous = -1;
        for (int index : range.getIndicesList()) {
            require(
                    index > previous && index <= Limits.HIGHEST_TASK_INDEX,
                    "an array's indices must rise, between 0 and " + Limits.HIGHEST_TASK_INDEX + ".");
            previous = index;
        }
        return array.addAllIndices(range.getIndicesList()).getIndicesCount();
    }

    private static int countIndices(ArrayRange range, ArraySpec.Builder array) {
        if (range.getIndicesCount() > 0) {
            return countListedIndices(range, array);
        }
        require(
                range.getFirst() >= 0
                        && range.getFirst() <= range.getLast()
                        && range.getLast() <= Limits.HIGHEST_TASK_INDEX,
                "an array's indices must rise from first to last, between 0 and " + Limits.HIGHEST_TASK_INDEX + ".");
        require(
                range.getStep() >= 0 && range.getStep() <= Limits.HIGHEST_TASK_INDEX,
                "an array's step must be at most " + Limits.HIGHEST_TASK_INDEX + ".");
        array.setFirst(range.getFirst()).setStep(Math.max(1, range.getStep()));
        return (range.getLast() - range.getFirst()) / array.getStep() + 1;
    }

    private static int countLines(ByteString lines) {
        requireSize("a list of commands", lines.size(), Limits.COMMAND_LIST_BYTES);
        requireNoNul(lines, "the list of commands");
        require(lines.byteAt(lines.size() - 1) == '\n', "each of command_lines must end with a line feed.");
        int count = 0;
        int start = 0;
        for (int at = 0; at < lines.size(); at++) {
            if (lines.byteAt(at) == '\n') {
                count++;
                if (at == start || at - start > Limits.COMMAND_BYTES) {
                    throw new BerthException(
                            ErrorCode.BAD_REQUEST,
                            "command " + count + " of the list has " + (at - start)
                                    + " bytes; each must have from 1 to " + Limits.COMMAND_BYTES + ".");
                }
                start = at + 1;
            }
        }
        return count;
    }
}
