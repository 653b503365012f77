package io.berth.cli.commands;

import io.berth.api.JobStates;
import io.berth.api.v1.CancelJobResponse;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.cli.client.BerthClient;
import io.berth.cli.output.JobJson;
import io.berth.cli.output.JobText;
import io.berth.cli.output.Json;
import io.berth.cli.output.Terminal;
import io.berth.config.Patience;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** Cancels jobs or tasks, gives them a moment to stop, and reports each. */
final class Cancellations {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(2);

    private Cancellations() {}

    /** Returns the exit code. */
    static int cancelAndReport(Collection<String> ids, BerthClient client, Terminal terminal, boolean json) {
        // All are cancelled before any is waited for, or the later ones would start on what the earlier ones free.
        Batch<CancelJobResponse> batch = Batch.tryEach(ids, client::cancelJob, terminal);
        Patience patience = Patience.of(TIME_TO_STOP);
        List<CancelJobResponse> responses = batch.accepted().stream()
                .map(response -> afterStopping(response, client, patience))
                .toList();
        print(responses, terminal, json);
        return batch.exitCode();
    }

    private static CancelJobResponse afterStopping(CancelJobResponse response, BerthClient client, Patience patience) {
        if (JobStates.hasEnded(response.getJob().getState())) {
            return response;
        }
        Job latest = client.throughFailover()
                .call(() -> client.waitForEnd(response.getJob().getId(), patience.remaining()));
        return response.toBuilder().setJob(latest).build();
    }

    private static void print(List<CancelJobResponse> responses, Terminal terminal, boolean json) {
        if (json) {
            Json.print(terminal, out -> out.array(responses, Cancellations::writeJson));
            return;
        }
        for (CancelJobResponse response : responses) {
            terminal.print(JobText.outcome(response.getJob(), message(response)));
        }
    }

    private static void writeJson(Json out, CancelJobResponse response) {
        JobJson.fields(out.beginObject(), response.getJob())
                .field("already_ended", response.getAlreadyEnded())
                .field("message", message(response))
                .endObject();
    }

    private static String message(CancelJobResponse response) {
        JobState state = response.getJob().getState();
        if (!JobStates.hasEnded(state)) {
            return "stopping; it is killed if it outlasts the grace time";
        }
        return state == JobState.CANCELLED && !response.getAlreadyEnded() ? "cancelled" : "had already ended";
    }
}
