package io.berth.service.tasch;

import io.berth.api.tasch.LogMessage;
import io.berth.api.v1.JobState;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.LogStream;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.service.calls.Loop;
import io.berth.service.calls.Sink;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.Iterator;
import java.util.List;

/** One StreamLogs call: a message for each line that the job prints, until it ends. Logs hold no times, so each has that of its sending. */
final class LogRelay {
    private static final String INFO = "INFO";
    private static final String WARN = "WARN";
    private static final String ERROR = "ERROR";

    private final BerthCalls calls;
    private final String jobId;
    private final Sink<LogMessage> messages;
    private final Clock clock;
    private final Lines stdout = new Lines();
    private final Lines stderr = new Lines();

    LogRelay(BerthCalls calls, String jobId, Sink<LogMessage> messages, Clock clock) {
        this.calls = calls;
        this.jobId = jobId;
        this.messages = messages;
        this.clock = clock;
    }

    Future<Void> run() {
        return TaschIds.withJob(jobId, id -> relay(id).map(true), false).mapEmpty();
    }

    private Future<Void> relay(String id) {
        return calls.logs(StreamLogsRequest.newBuilder().setId(id).setFollow(true), this::onChunk)
                .compose(done -> flush())
                .compose(done -> calls.job(id))
                .compose(job -> Statuses.error(job).isEmpty()
                        ? Future.succeededFuture()
                        : send(job.getState() == JobState.FAILED ? ERROR : WARN, List.of(job.getReason())));
    }

    private Future<Void> onChunk(LogChunk chunk) {
        if (!chunk.getNotice().isEmpty()) {
            // What follows a notice may be another attempt's.
            return flush().compose(done -> send(WARN, List.of(chunk.getNotice())));
        }
        if (chunk.getData().isEmpty()) {
            return messages.skip();
        }
        return chunk.getStream() == LogStream.STDERR
                ? send(WARN, stderr.add(chunk.getData()))
                : send(INFO, stdout.add(chunk.getData()));
    }

    private Future<Void> flush() {
        return send(INFO, stdout.flush()).compose(done -> send(WARN, stderr.flush()));
    }

    private Future<Void> send(String level, List<String> lines) {
        Iterator<String> rest = lines.iterator();
        return Loop.whileTrue(() -> sendUntilTheClientLags(level, rest));
    }

    /** Answers whether there may be more to send. */
    private Future<Boolean> sendUntilTheClientLags(String level, Iterator<String> lines) {
        while (lines.hasNext()) {
            Future<Void> taken = messages.write(LogMessage.newBuilder()
                    .setTimestamp(clock.millis())
                    .setLevel(level)
                    .setMessage(lines.next())
                    .setJobId(jobId)
                    .build());
            if (!taken.succeeded()) {
                return taken.map(true);
            }
        }
        return Future.succeededFuture(false);
    }
}
