package io.berth.batch;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what squeue prints in {@link #FORMAT}. */
final class Squeue {
    /** The name comes last, since it may hold anything. */
    static final String FORMAT = "%i|%T|%C|%r|%j";

    private static final Pattern ROW =
            Pattern.compile("(?s)\\s*+(\\d[^|\\s]*+)\\|(?:([A-Z_]++)\\|(\\d{1,9}+)[^|]*+\\|([^|]*+)\\|(.*)|.*)");

    record Row(BatchJob job, int cpus) {}

    private Squeue() {}

    /** Empty if something was printed and none of it is a row: that must not pass for an empty queue. */
    static Optional<List<Row>> parse(String output) {
        List<String> lines = output.lines()
                .filter(line -> !line.isBlank() && !line.startsWith("CLUSTER: "))
                .toList();
        List<Row> rows = lines.stream()
                .map(ROW::matcher)
                .filter(Matcher::matches)
                .map(Squeue::row)
                .toList();
        return rows.isEmpty() && !lines.isEmpty() ? Optional.empty() : Optional.of(rows);
    }

    private static Row row(Matcher fields) {
        if (fields.group(2) == null) {
            // To pass over a damaged row would be to say that its job has ended.
            return new Row(new BatchJob(fields.group(1), "", BatchState.UNKNOWN, ""), 0);
        }
        String reason = fields.group(4).equals("None") ? "" : fields.group(4);
        return new Row(
                new BatchJob(fields.group(1), fields.group(5), state(fields.group(2)), reason),
                Integer.parseInt(fields.group(3)));
    }

    private static BatchState state(String word) {
        return switch (word) {
            case "PENDING", "CONFIGURING", "REQUEUED", "REQUEUE_FED", "REQUEUE_HOLD", "RESV_DEL_HOLD", "SPECIAL_EXIT" ->
                BatchState.WAITING;
            case "RUNNING", "COMPLETING", "RESIZING", "SIGNALING", "STAGE_OUT", "STOPPED", "SUSPENDED" ->
                BatchState.RUNNING;
            case "COMPLETED",
                    "CANCELLED",
                    "FAILED",
                    "TIMEOUT",
                    "NODE_FAIL",
                    "BOOT_FAIL",
                    "DEADLINE",
                    "OUT_OF_MEMORY",
                    "PREEMPTED" -> BatchState.ENDED;
            default -> BatchState.UNKNOWN;
        };
    }
}
