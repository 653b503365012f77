package io.berth.batch;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What the answers of PBS Pro's and Torque's {@code qstat} mean. */
final class Qstat {
    private static final Pattern FORGOTTEN =
            Pattern.compile("Unknown Job Id(?: Error)? (\\S+)|(?<!\\S)(\\S++) Job has finished");

    private Qstat() {}

    /**
     * qstat fails if one id is unknown and yet prints the others, so its exit code says little. A job has ended only if
     * its state says so, or a complaint names it.
     */
    static Map<String, BatchJob> read(Reply reply, Set<String> ids) {
        Map<String, BatchJob> byNumber = new HashMap<>();
        FORGOTTEN
                .matcher(reply.stderr())
                .results()
                .map(complaint -> complaint.group(complaint.group(1) == null ? 2 : 1))
                .forEach(id -> byNumber.put(number(id), BatchJob.forgotten(id)));
        Stanza.parseAll(reply.stdout())
                .orElse(List.of())
                .forEach(stanza -> byNumber.put(number(stanza.id()), job(stanza)));
        Map<String, BatchJob> jobs = new HashMap<>();
        for (String id : ids) {
            BatchJob job = byNumber.get(number(id));
            if (job != null) {
                jobs.put(id, new BatchJob(id, job.name(), job.state(), job.remark()));
            }
        }
        return jobs;
    }

    static BatchJob job(Stanza stanza) {
        return new BatchJob(
                stanza.id(),
                stanza.get("Job_Name").strip(),
                state(stanza.get("job_state").strip()),
                stanza.get("comment"));
    }

    /** The commands do not agree on how much of the server's name follows a job's number. */
    static String number(String id) {
        int dot = id.indexOf('.');
        return dot < 0 ? id : id.substring(0, dot);
    }

    private static BatchState state(String letter) {
        return switch (letter) {
            case "Q", "H", "W", "T" -> BatchState.WAITING;
            case "R", "E", "S", "B" -> BatchState.RUNNING;
            case "F", "C", "X" -> BatchState.ENDED;
            default -> BatchState.UNKNOWN;
        };
    }
}
