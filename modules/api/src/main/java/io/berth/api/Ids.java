package io.berth.api;

import io.berth.api.records.AttemptId;

/** Ids as people write them: {@code 42} for a job and {@code 42.7} for one of its tasks. */
public final class Ids {
    private Ids() {}

    public static long parseJob(String text) {
        if (!text.matches("[0-9]{1,18}")) {
            throw new BerthException(
                    ErrorCode.BAD_REQUEST,
                    "'" + Text.abbreviate(text, 40)
                            + "' is not a job id. Ids are numbers such as 42; `berth jobs` lists them.");
        }
        return Long.parseLong(text);
    }

    public static String task(long job, int index) {
        return job + "." + index;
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
