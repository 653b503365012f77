package io.berth.verticles.worker;

import com.google.protobuf.Empty;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.ClaimAttempt;
import io.berth.api.bus.FinishAttempt;
import io.berth.api.records.AttemptId;
import io.berth.api.v1.ClaimHereResponse;
import io.berth.runner.Supervisor;
import io.berth.runner.wire.HereAnswer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Passes a caller's claim and report to the supervisor, which alone decides, so a restart of the daemon changes nothing.
 * It belongs to the worker verticle's context.
 */
final class HereCalls {
    private static final long PAUSE_MS = 20;

    /** A caller can learn that its job runs before the launch has reached the supervisor. */
    private static final int CLAIM_TRIES = 100;

    private final Vertx vertx;
    private final Supervisor supervisor;

    HereCalls(Vertx vertx, Supervisor supervisor) {
        this.vertx = vertx;
        this.supervisor = supervisor;
    }

    Future<ClaimHereResponse> claim(ClaimAttempt request) {
        AttemptId id = request.getId();
        return ask(id, () -> supervisor.claim(id), CLAIM_TRIES)
                .map(answer -> ClaimHereResponse.newBuilder()
                        .addAllArgv(answer.getArgvList())
                        .addAllEnvironment(answer.getEnvironmentList())
                        .build());
    }

    Future<Empty> finish(FinishAttempt request) {
        AttemptId id = request.getId();
        return ask(id, () -> supervisor.finish(id, request.getExit()), 1).map(Empty.getDefaultInstance());
    }

    private Future<HereAnswer> ask(AttemptId id, Supplier<CompletionStage<HereAnswer>> call, int tries) {
        return Future.fromCompletionStage(call.get(), vertx.getOrCreateContext())
                .recover(failure -> unavailable("the node's supervisor does not answer"))
                .compose(answer -> {
                    if (answer.getNotYet()) {
                        return tries > 1
                                ? vertx.timer(PAUSE_MS, TimeUnit.MILLISECONDS)
                                        .compose(fired -> ask(id, call, tries - 1))
                                : unavailable("job " + id.getJob() + " has not reached its node");
                    }
                    if (!answer.getRefusal().isEmpty()) {
                        throw new BerthException(
                                ErrorCode.WRONG_STATE, "job " + id.getJob() + " " + answer.getRefusal() + ".");
                    }
                    return Future.succeededFuture(answer);
                });
    }

    private static Future<HereAnswer> unavailable(String why) {
        return Future.failedFuture(new BerthException(ErrorCode.UNAVAILABLE, why + ". Try again in a moment."));
    }
}
