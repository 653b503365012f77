package io.berth.service;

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
import java.util.stream.IntStream;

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
        List<String> deeds = IntStream.range(0, answer.getResultsCount())
                .filter(index -> answer.getResults(index).hasResponse())
                .mapToObj(index -> submitted(
                        request.getRequests(index), answer.getResults(index).getResponse()))
                .filter(deed -> !deed.isEmpty())
                .toList();
        return deeds.size() <= 2
                ? String.join(" and ", deeds)
                : deeds.get(0) + ", " + (deeds.size() - 2) + " more in one batch, and last "
                        + deeds.get(deeds.size() - 1);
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
