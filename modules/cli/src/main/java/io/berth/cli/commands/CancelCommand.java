package io.berth.cli.commands;

import io.berth.api.BerthException;
import io.berth.api.JobStates;
import io.berth.api.v1.CancelJobResponse;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.cli.client.BerthClient;
import io.berth.cli.client.Deadline;
import io.berth.cli.output.JobJson;
import io.berth.cli.output.Json;
import io.berth.cli.output.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Cancel jobs.", "A running job gets TERM, and KILL if it outlasts the node's kill_grace."},
        footer = {"  berth cancel 42", "  berth cancel 42 43 44"})
public final class CancelCommand implements BerthCommand {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(2);

    @Parameters(paramLabel = "ID", arity = "1..*", description = "The jobs.")
    List<String> ids = new ArrayList<>();

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        BerthClient client = invocation.connect();
        // All are cancelled before any is waited for, or the later ones would start on what the earlier ones free.
        List<CancelJobResponse> accepted = new ArrayList<>();
        for (String id : ids) {
            try {
                accepted.add(client.cancelJob(id));
            } catch (BerthException refusal) {
                invocation.terminal().say(refusal.getMessage());
            }
        }
        Deadline deadline = Deadline.after(TIME_TO_STOP);
        accepted.replaceAll(response -> afterStopping(response, client, deadline));
        print(accepted, invocation.terminal());
        return accepted.size() == ids.size() ? OK : FAILED;
    }

    private static CancelJobResponse afterStopping(CancelJobResponse response, BerthClient client, Deadline deadline) {
        if (JobStates.hasEnded(response.getJob().getState())) {
            return response;
        }
        Job latest = client.waitForEnd(response.getJob().getId(), deadline.remaining());
        return response.toBuilder().setJob(latest).build();
    }

    private void print(List<CancelJobResponse> responses, Terminal terminal) {
        if (json.enabled) {
            Json.print(terminal, out -> out.array(responses, CancelCommand::writeJson));
            return;
        }
        for (CancelJobResponse response : responses) {
            Job job = response.getJob();
            terminal.print(job.getId() + " " + job.getState().name() + " " + message(response));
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
