package io.berth.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the Standard Workload Format of the Parallel Workloads Archive, as jobs for the CPUs of one node. */
final class SwfTrace {
    static final int MOST_PROCESSORS = 2_000_000;

    private static final Splitter FIELDS = Splitter.on(CharMatcher.whitespace());

    /** Numbered from 1, as the format does. Any may be -1, for unknown. */
    private enum Column {
        SUBMIT_TIME(2, "submit time"),
        RUN_TIME(4, "run time"),
        PROCESSORS_GIVEN(5, "processors given"),
        PROCESSORS_ASKED(8, "processors asked"),
        TIME_LIMIT(9, "time limit"),
        USER(12, "user");

        private final int number;
        private final String label;

        Column(int number, String meaning) {
            this.number = number;
            this.label = "field " + number + " (" + meaning + ")";
        }
    }

    private record Row(Path file, int line, List<String> fields) {
        Field get(Column column) {
            if (fields.size() < column.number) {
                throw new TraceException(file + ":" + line + ": the line ends before " + column.label
                        + ". A job is 18 numbers with spaces between them.");
            }
            return new Field(file, line, column.label, fields.get(column.number - 1));
        }
    }

    private SwfTrace() {}

    /** Without a number of processors, takes the header's. */
    static Workload read(Path file, OptionalInt chosenProcessors) {
        List<String> lines = lines(file);
        int processors = chosenProcessors.orElseGet(() -> header(file, lines, "MaxProcs")
                .or(() -> header(file, lines, "MaxNodes"))
                .orElseThrow(() -> new TraceException(
                        file + " has no header line such as '; MaxProcs: 100'. Give the number with --processors."))
                .wholeNumber(1, MOST_PROCESSORS));
        List<TraceJob> jobs = new ArrayList<>();
        int dropped = 0;
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index).strip();
            if (line.isEmpty() || line.startsWith(";")) {
                continue;
            }
            TraceJob job =
                    job(new Row(file, index + 1, FIELDS.omitEmptyStrings().splitToList(line)));
            // The run time is cut to the limit, so it also shows a limit that is unknown.
            if (job.submitMs() >= 0 && job.runMs() > 0 && job.width() > 0 && job.width() <= processors) {
                jobs.add(job);
            } else {
                dropped++;
            }
        }
        if (jobs.isEmpty()) {
            throw new TraceException(
                    file + " has no job with a run time, a time limit and from 1 to " + processors + " processors.");
        }
        return new Workload(Workload.Unit.CPU, 1, processors, jobs, dropped);
    }

    private static TraceJob job(Row row) {
        long submitMs = row.get(Column.SUBMIT_TIME).signedMillis();
        long runMs = row.get(Column.RUN_TIME).signedMillis();
        int given = row.get(Column.PROCESSORS_GIVEN).wholeNumber(-1, Integer.MAX_VALUE);
        int asked = row.get(Column.PROCESSORS_ASKED).wholeNumber(-1, Integer.MAX_VALUE);
        long limitMs = row.get(Column.TIME_LIMIT).signedMillis();
        String user = "user" + row.get(Column.USER).wholeNumber(-1, Integer.MAX_VALUE);
        return new TraceJob(submitMs, Math.min(runMs, limitMs), limitMs, user, 1, asked > 0 ? asked : given);
    }

    private static Optional<Field> header(Path file, List<String> lines, String key) {
        Pattern pattern = Pattern.compile("\\s*;\\s*" + key + ":\\s*(\\S+).*");
        for (int index = 0; index < lines.size(); index++) {
            Matcher header = pattern.matcher(lines.get(index));
            if (header.matches()) {
                return Optional.of(new Field(file, index + 1, key, header.group(1)));
            }
        }
        return Optional.empty();
    }

    private static List<String> lines(Path file) {
        if (file.toString().endsWith(".gz")) {
            throw new TraceException(file + " is compressed. Unpack it with gunzip first.");
        }
        try {
            // Comments come in any encoding, and this one refuses no byte.
            return Files.readAllLines(file, ISO_8859_1);
        } catch (IOException failure) {
            throw TraceException.unreadable(file, failure);
        }
    }
}
