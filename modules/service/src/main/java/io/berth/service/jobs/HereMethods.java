package io.berth.service.jobs;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Exits;
import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.Text;
import io.berth.api.bus.ClaimAttempt;
import io.berth.api.bus.FinishAttempt;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.Exit;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.ClaimHereRequest;
import io.berth.api.v1.ClaimHereResponse;
import io.berth.api.v1.FinishHereRequest;
import io.berth.api.v1.FinishHereResponse;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.HereAddresses;
import io.berth.service.calls.Caller;
import io.vertx.core.Future;
import java.util.function.LongFunction;

/** The two calls by which a caller runs its job's command itself. Both may be repeated. It holds no state. */
public final class HereMethods {
    private static final int HIGHEST_EXIT_CODE = 255;
    private static final int HIGHEST_SIGNAL = 127;
    private static final int FAILURE_CHARACTERS = 1000;

    private record Running(AttemptId id, String nodeId) {}

    private final Bus bus;
    private final LongFunction<Future<StoredJob>> findJob;

    public HereMethods(Bus bus, LongFunction<Future<StoredJob>> findJob) {
        this.bus = bus;
        this.findJob = findJob;
    }

    public Future<ClaimHereResponse> claim(Caller caller, ClaimHereRequest request) {
        return hereJob(caller, request.getId())
                .map(HereMethods::running)
                .compose(attempt -> bus.request(
                        HereAddresses.claim(attempt.nodeId()),
                        ClaimAttempt.newBuilder().setId(attempt.id()).build()));
    }

    public Future<FinishHereResponse> finish(Caller caller, FinishHereRequest request) {
        return hereJob(caller, request.getId())
                .compose(job -> report(job, exit(request)))
                .map(FinishHereResponse.getDefaultInstance());
    }

    private Future<Void> report(StoredJob job, Exit exit) {
        if (JobStates.hasEnded(job.getJob().getState())) {
            return Future.succeededFuture();
        }
        Running attempt = running(job);
        FinishAttempt finish =
                FinishAttempt.newBuilder().setId(attempt.id()).setExit(exit).build();
        return bus.request(HereAddresses.finish(attempt.nodeId()), finish).mapEmpty();
    }

    private Future<StoredJob> hereJob(Caller caller, String id) {
        return Future.succeededFuture(id)
                .compose(text -> findJob.apply(Ids.parseJob(text)))
                .map(stored -> {
                    JobRecord job = stored.getJob();
                    caller.requireControlOf(job, "run its command");
                    if (job.getSpec().getHerePid() == 0) {
                        throw new BerthException(
                                ErrorCode.WRONG_STATE,
                                "job " + job.getId()
                                        + " is run by its node. Submit with here_pid to run a command yourself.");
                    }
                    return stored;
                });
    }

    private static Running running(StoredJob stored) {
        JobRecord job = stored.getJob();
        for (TaskRecord task : stored.getTasksList()) {
            for (AttemptRecord attempt : task.getAttemptsList()) {
                if (!attempt.hasExit()) {
                    return new Running(
                            Ids.attempt(job.getId(), task.getIndex(), attempt.getNumber()), attempt.getNodeId());
                }
            }
        }
        String why = job.getReason().isEmpty() ? "" : " (" + job.getReason() + ")";
        throw new BerthException(
                ErrorCode.WRONG_STATE,
                JobStates.hasEnded(job.getState())
                        ? "job " + job.getId() + " has ended" + why + ". Submit it again."
                        : "job " + job.getId() + " has not started. Wait until it is RUNNING.");
    }

    private static Exit exit(FinishHereRequest request) {
        String failure = request.getStartFailure();
        int given = (request.hasExitCode() ? 1 : 0) + (request.hasSignal() ? 1 : 0) + (failure.isEmpty() ? 0 : 1);
        if (given != 1) {
            throw new BerthException(ErrorCode.BAD_REQUEST, "give exactly one of exit_code, signal and start_failure.");
        }
        if (request.hasExitCode()) {
            int code = within("exit_code", request.getExitCode(), 0, HIGHEST_EXIT_CODE);
            return Exit.newBuilder().setKind(Exit.Kind.EXITED).setCode(code).build();
        }
        if (request.hasSignal()) {
            int signal = within("signal", request.getSignal(), 1, HIGHEST_SIGNAL);
            return Exit.newBuilder()
                    .setKind(Exit.Kind.SIGNALLED)
                    .setSignal(signal)
                    .build();
        }
        return Exits.withoutStatus(
                Exit.Kind.START_FAILED,
                Text.abbreviate(failure, FAILURE_CHARACTERS).replaceAll("\\p{Cc}", " "));
    }

    private static int within(String field, int value, int lowest, int highest) {
        if (value < lowest || value > highest) {
            throw new BerthException(
                    ErrorCode.BAD_REQUEST,
                    field + " must be from " + lowest + " to " + highest + ", not " + value + ".");
        }
        return value;
    }
}
