package io.berth.api;

import io.berth.api.bus.JobRef;
import io.berth.api.records.AttemptId;
import io.berth.api.v1.Job;
import java.util.regex.Pattern;

/** Ids as people write them: {@code 42} for a job and {@code 42.7} for one of its tasks. */
public final class Ids {
    private static final Pattern TASK = Pattern.compile("[0-9]{1,18}\\.[0-9]{1,9}");

    private Ids() {}

    public static long parseJob(String text) {
        if (TASK.matcher(text).matches()) {
            throw new BerthException(
                    ErrorCode.BAD_REQUEST, text + " is one task, and this takes a whole job. Leave out the index.");
        }
        if (!text.matches("[0-9]{1,18}")) {
            throw new BerthException(
                    ErrorCode.BAD_REQUEST,
                    "'" + Text.abbreviate(text, 40)
                            + "' is not a job id. Ids are numbers such as 42; `berth jobs` lists them.");
        }
        return Long.parseLong(text);
    }

    /** Either form. */
    public static JobRef parse(String text) {
        if (!TASK.matcher(text).matches()) {
            return job(parseJob(text));
        }
        int dot = text.indexOf('.');
        return job(Long.parseLong(text.substring(0, dot))).toBuilder()
                .setTask(Integer.parseInt(text.substring(dot + 1)))
                .build();
    }

    public static JobRef job(long id) {
        return JobRef.newBuilder().setJob(id).build();
    }

    public static String task(long job, int index) {
        return job + "." + index;
    }

    /** What Tasch calls its group: the id of a gang, or of the job that a task is part of. Otherwise empty. */
    public static String group(Job job) {
        int dot = job.getId().indexOf('.');
        if (dot >= 0) {
            return job.getId().substring(0, dot);
        }
        return job.getNodes() > 0 ? job.getId() : "";
    }

    public static AttemptId attempt(long job, int index, int number) {
        return AttemptId.newBuilder()
                .setJob(job)
                .setIndex(index)
                .setNumber(number)
                .build();
    }

    /** {@code JOB.INDEX.NUMBER}: unique in a cluster, and safe in a file name. */
    public static String format(AttemptId id) {
        return id.getJob() + "." + id.getIndex() + "." + id.getNumber();
    }
}
