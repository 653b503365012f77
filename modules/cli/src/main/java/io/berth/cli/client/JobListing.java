package io.berth.cli.client;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.v1.Job;
import io.berth.api.v1.ListJobsRequest;
import io.berth.api.v1.ListJobsResponse;
import java.util.List;
import java.util.function.Consumer;

/** Reads one list of jobs to its end across broken connections, handing over each page exactly once. */
final class JobListing {
    private final GrpcWeb transport;
    private final Retry retry;
    private final ListJobsRequest.Builder rest;
    private final Consumer<List<Job>> pages;
    private boolean ended;

    JobListing(GrpcWeb transport, Retry retry, ListJobsRequest filter, Consumer<List<Job>> pages) {
        this.transport = transport;
        this.retry = retry;
        this.rest = filter.toBuilder();
        this.pages = pages;
    }

    void read() {
        try {
            readWith("StreamJobs");
        } catch (BerthException refusal) {
            if (!GrpcWeb.isOfUnknownMethod(refusal)) {
                throw refusal;
            }
            // The node still runs an earlier release.
            readWith("ListJobs");
        }
    }

    private void readWith(String method) {
        do {
            retry.run(() -> {
                if (!ended) {
                    call(method);
                }
            });
        } while (!ended);
    }

    private void call(String method) {
        String from = rest.getPageToken();
        transport.call(
                method, rest.build().toByteArray(), ListJobsResponse.parser(), BerthClient.MAX_SILENCE, this::onPage);
        if (!ended && from.equals(rest.getPageToken())) {
            throw new BerthException(ErrorCode.INTERNAL, "the node's answer to " + method + " was empty.");
        }
    }

    private void onPage(ListJobsResponse page) {
        pages.accept(page.getJobsList());
        rest.setPageToken(page.getNextPageToken());
        ended = page.getNextPageToken().isEmpty();
        retry.endOutage();
    }
}
