package io.berth.service;

import io.berth.api.Text;
import io.berth.api.v1.CancelJobResponse;
import io.berth.api.v1.DrainNodeRequest;
import io.berth.api.v1.Job;
import io.berth.api.v1.RetryJobResponse;
import io.berth.api.v1.SettleTaskRequest;
import io.berth.api.v1.SubmitBatchRequest;
import io.berth.api.v1.SubmitBatchResponse;
import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import io.berth.api.v1.Token;
import io.berth.api.v1.UpdateJobRequest;
import java.util.ArrayList;
import java.util.List;

/** What each call that changes something has done, for the log. Empty if it changed nothing. Never a secret. */
final class Deeds {
    private Deeds() {}

    static String submitted(SubmitRequest request, SubmitResponse answer) {
        if (request.getDryRun()) {
            return "";
        }
        return (answer.hasSchedule()
                        ? "made the schedule " + answer.getSchedule().getName()
                        : "submitted job " + answer.getId())
                + (request.getUser().isEmpty() ? "" : " for " + request.getUser());
    }

    static String submittedBatch(SubmitBatchRequest request, SubmitBatchResponse answer) {
        List<String> deeds = new ArrayList<>();
        List<String> ids = new ArrayList<>();
        for (int index = 0; index < answer.getResultsCount(); index++) {
            SubmitResponse made = answer.getResults(index).getResponse();
            if (!made.getId().isEmpty()) {
                ids.add(made.getId());
            } else if (made.hasSchedule() && !request.getRequests(index).getDryRun()) {
                deeds.add(submitted(request.getRequests(index), made));
            }
        }
        if (!ids.isEmpty()) {
            deeds.add("submitted " + Text.count(ids.size(), "job") + ", from " + ids.get(0) + " to "
                    + ids.get(ids.size() - 1));
        }
        return String.join("; ", deeds);
    }

    static String cancelled(CancelJobResponse answer) {
        return answer.getAlreadyEnded() ? "" : "cancelled " + named(answer.getJob());
    }

    static String updated(UpdateJobRequest request, Job job) {
        List<String> changes = new ArrayList<>();
        if (request.hasHeld()) {
            changes.add(request.getHeld() ? "held" : "released");
        }
        if (request.hasPriority()) {
            changes.add("priority " + request.getPriority());
        }
        if (request.hasWalltimeSeconds()) {
            changes.add("walltime " + Integer.toUnsignedString(request.getWalltimeSeconds()) + " s");
        }
        return "changed " + named(job) + ": " + String.join(", ", changes);
    }

    static String retried(RetryJobResponse answer) {
        return "retried " + named(answer.getJob());
    }

    static String settled(SettleTaskRequest request, Job job) {
        return "settled " + named(job) + (request.getSuccess() ? " as completed" : " as failed");
    }

    static String drained(DrainNodeRequest request) {
        return "drained " + request.getName() + (request.getReason().isEmpty() ? "" : ": " + request.getReason());
    }

    static String named(Token token) {
        return (token.getAdmin() ? "the admin token " : "the token ") + token.getId() + " of " + token.getUser();
    }

    private static String named(Job job) {
        return "job " + job.getId() + " of " + job.getOwner();
    }
}
