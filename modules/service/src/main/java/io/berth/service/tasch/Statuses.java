package io.berth.service.tasch;

import io.berth.api.Exits;
import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.tasch.GetJobStatusRequest;
import io.berth.api.tasch.GetJobStatusResponse;
import io.berth.api.v1.Attempt;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/** One job in Tasch's words. */
final class Statuses {
    /** As Go names the signals whose numbers every Unix shares. */
    private static final Map<Integer, String> SIGNALS = Map.ofEntries(
            Map.entry(1, "hangup"),
            Map.entry(2, "interrupt"),
            Map.entry(3, "quit"),
            Map.entry(4, "illegal instruction"),
            Map.entry(6, "aborted"),
            Map.entry(8, "floating point exception"),
            Map.entry(9, "killed"),
            Map.entry(11, "segmentation fault"),
            Map.entry(13, "broken pipe"),
            Map.entry(14, "alarm clock"),
            Map.entry(15, "terminated"));

    private Statuses() {}

    static Future<GetJobStatusResponse> of(BerthCalls calls, GetJobStatusRequest request) {
        GetJobStatusResponse.Builder status = GetJobStatusResponse.newBuilder().setJobId(request.getJobId());
        GetJobStatusResponse unknown = status.setState(TaschIds.NOT_FOUND).build();
        return TaschIds.withJob(
                request.getJobId(), id -> calls.job(id).compose(job -> describe(calls, job, status)), unknown);
    }

    private static Future<GetJobStatusResponse> describe(
            BerthCalls calls, Job job, GetJobStatusResponse.Builder status) {
        status.setState(job.getState().name())
                .setWorkerNode(job.getNode())
                .setCommand(job.getCommand())
                .setError(error(job))
                .setSubmitTime(job.getSubmitTime().getSeconds())
                .setStartTime(job.getStartTime().getSeconds())
                .setEndTime(job.getEndTime().getSeconds())
                .setGroupId(Ids.group(job));
        return finalAttempt(job)
                .map(attempt -> Stdout.of(calls, attempt))
                .orElseGet(() -> Future.succeededFuture(""))
                .map(output -> status.setOutput(output).build());
    }

    /** Berth's reason, where Tasch has no phrase for what happened. */
    static String error(Job job) {
        if (job.getState() != JobState.FAILED) {
            return job.getState() == JobState.CANCELLED ? job.getReason() : "";
        }
        Attempt attempt = finalAttempt(job).orElse(Attempt.getDefaultInstance());
        if (!attempt.getSettledError().isEmpty()) {
            return attempt.getSettledError();
        }
        if (job.getTimedOut()) {
            return "walltime exceeded (" + Integer.toUnsignedString(job.getWalltimeSeconds()) + "s)";
        }
        if (job.hasSignal()) {
            return "signal: " + SIGNALS.getOrDefault(job.getSignal(), "signal " + job.getSignal());
        }
        if (job.getExitCode() != 0) {
            return "exit status " + job.getExitCode();
        }
        return attempt.getOutcome().contains(Exits.WORKER_LOST) ? "worker node lost" : job.getReason();
    }

    /** Of a gang, that of the rank which speaks for it. A whole array names no node, and so has none. */
    private static Optional<Attempt> finalAttempt(Job job) {
        return job.getAttemptsList().stream()
                .filter(attempt ->
                        JobStates.hasEnded(job.getState()) && attempt.getNode().equals(job.getNode()))
                .max(Comparator.comparingInt(Attempt::getNumber));
    }
}
