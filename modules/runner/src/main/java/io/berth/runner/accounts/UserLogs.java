package io.berth.runner.accounts;

import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptStatus;
import io.berth.runner.wire.ExpireLogs;
import io.berth.runner.wire.LogAnswer;
import io.berth.runner.wire.LogCall;
import io.berth.runner.wire.Request;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A user's logs, which root reaches only by asking that user's supervisor. Callers hold the accounts' lock. */
final class UserLogs {
    private static final Logger LOG = LoggerFactory.getLogger(UserLogs.class);
    private static final Duration READ_TIME = Duration.ofSeconds(20);
    private static final Duration EXPIRY_TIME = Duration.ofMinutes(2);

    private UserLogs() {}

    static CompletionStage<LogRead> read(UserSupervisor user, ReadLog request) {
        user.want();
        return call(user, LogCall.newBuilder().setRead(request), READ_TIME)
                .thenApply(answer -> UserReports.log(answer.getRead()));
    }

    /** It never fails, so that one account cannot keep the logs of the next from expiring. */
    static CompletionStage<Void> expire(UserSupervisor user, Instant before) {
        if (!user.mayHaveLogs()) {
            return CompletableFuture.completedFuture(null);
        }
        ExpireLogs.Builder expiry = ExpireLogs.newBuilder().setBefore(before.toEpochMilli());
        user.statuses().stream().map(AttemptStatus::getId).forEach(expiry::addKeep);
        user.setMayHaveLogs(expiry.getKeepCount() > 0);
        return call(user, LogCall.newBuilder().setExpire(expiry), EXPIRY_TIME).handle((answer, failure) -> {
            if (failure != null) {
                LOG.warn("Old logs of the account {} could not be removed: {}", user.name(), failure.getMessage());
            }
            if (failure != null || answer.getLogsRemain()) {
                user.setMayHaveLogs(true);
            }
            return null;
        });
    }

    private static CompletionStage<LogAnswer> call(UserSupervisor user, LogCall.Builder call, Duration timeout) {
        return user.call(number -> Request.newBuilder().setLogs(call.setCall(number)), timeout)
                .thenApply(report -> {
                    String failure = report.getLogs().getFailure();
                    if (!failure.isEmpty()) {
                        throw new CompletionException(new IOException(UserReports.clause(failure)));
                    }
                    return report.getLogs();
                });
    }
}
