package io.berth.runner.server;

import io.berth.api.Ids;
import io.berth.api.records.AttemptStatus;
import io.berth.runner.link.Connection;
import io.berth.runner.logs.LogFiles;
import io.berth.runner.wire.ExpireLogs;
import io.berth.runner.wire.LogAnswer;
import io.berth.runner.wire.LogCall;
import io.berth.runner.wire.Report;
import java.io.IOException;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a user's supervisor does for a daemon that runs as root: it opens the logs, which the user controls, with the
 * user's rights, and shows that it is not frozen. A file that hangs holds up none of the supervisor's other threads.
 */
final class Deputy {
    private static final int HEARTBEAT_MILLIS = 250;
    private static final int READERS = 4;
    private static final int MAX_WAITING_CALLS = 64;
    private static final Report ALIVE = Report.newBuilder().setAlive(true).build();

    private final LogFiles logs;
    private final OutputFile output;
    private final ThreadPoolExecutor reporter = startThreads(1, new LinkedBlockingQueue<>());
    private final ThreadPoolExecutor readers = startThreads(READERS, new LinkedBlockingQueue<>(MAX_WAITING_CALLS));
    private volatile @Nullable Connection daemon;

    Deputy(LogFiles logs, OutputFile output) {
        this.logs = logs;
        this.output = output;
        var unused = new ScheduledThreadPoolExecutor(1)
                .scheduleWithFixedDelay(this::beat, 0, HEARTBEAT_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Returns the way to report to that daemon. It keeps the order, and adds the ends of the logs to results. */
    Consumer<Report> serve(Connection connected) {
        daemon = connected;
        return report -> reporter.execute(() -> connected.send(withLogs(report)));
    }

    void onDaemonLeft() {
        daemon = null;
    }

    /** A call that finds too many before it is dropped, and times out at the daemon. */
    void answer(LogCall call) {
        Connection caller = daemon;
        if (caller != null) {
            readers.execute(
                    () -> caller.send(Report.newBuilder().setLogs(perform(call)).build()));
        }
    }

    private void beat() {
        Connection current = daemon;
        if (current != null) {
            current.send(ALIVE);
        }
    }

    private LogAnswer.Builder perform(LogCall call) {
        LogAnswer.Builder answer = LogAnswer.newBuilder().setCall(call.getCall());
        try {
            return switch (call.getKindCase()) {
                case READ -> answer.setRead(logs.read(call.getRead()));
                case EXPIRE -> answer.setLogsRemain(expire(call.getExpire()));
                case KIND_NOT_SET -> answer.setFailure("only a later release knows that request");
            };
        } catch (IOException | RuntimeException e) {
            return answer.setFailure(e.toString());
        }
    }

    private boolean expire(ExpireLogs request) throws IOException {
        logs.expire(Instant.ofEpochMilli(request.getBefore()), Set.copyOf(request.getKeepList()));
        return logs.highestJobId() > 0;
    }

    private Report withLogs(Report report) {
        if (!report.getKnown().hasExit() && !report.getChanged().hasExit()) {
            return report;
        }
        Report.Builder complete = report.toBuilder();
        AttemptStatus.Builder result = report.hasKnown() ? complete.getKnownBuilder() : complete.getChangedBuilder();
        try {
            logs.onEnded(result);
        } catch (IOException e) {
            output.print("Cannot read the logs of attempt " + Ids.format(result.getId()) + ": " + e);
        }
        return complete.build();
    }

    /** Now, because a job may use up the account's processes. */
    private static ThreadPoolExecutor startThreads(int count, BlockingQueue<Runnable> queue) {
        ThreadPoolExecutor threads = new ThreadPoolExecutor(
                count, count, 0, TimeUnit.SECONDS, queue, new ThreadPoolExecutor.DiscardPolicy());
        threads.prestartAllCoreThreads();
        return threads;
    }
}
