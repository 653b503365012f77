package io.berth.service.tasch;

import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.Text;
import io.berth.api.tasch.JobInfo;
import io.berth.api.tasch.ListJobsRequest;
import io.berth.api.tasch.ListJobsResponse;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.service.calls.Loop;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * One answer to ListJobs, in which each rank of a gang is a job. Tasch's has no pages, so it takes the jobs that have not
 * ended and then the newest of the others, until the message is full.
 */
final class Listing {
    /** A client refuses over 4 MiB by default. */
    private static final int MOST_BYTES = (4 << 20) - (64 << 10);

    private static final int MOST_ENDED_JOBS = 10_000;
    /** So that a few huge commands cannot crowd the other jobs out. */
    private static final int COMMAND_CHARACTERS = 4096;

    private static final List<JobState> LIVE = List.of(JobState.QUEUED, JobState.RUNNING);
    private static final List<JobState> ENDED = List.of(JobState.COMPLETED, JobState.FAILED, JobState.CANCELLED);

    private final BerthCalls calls;
    private final Predicate<JobState> wanted;
    private final SortedMap<Long, List<JobInfo>> rowsByJob = new TreeMap<>();
    private long bytes;
    private int endedJobs;

    private Listing(BerthCalls calls, Predicate<JobState> wanted) {
        this.calls = calls;
        this.wanted = wanted;
    }

    /** A job that ends between the two passes is met in both, and so is not missed. */
    static Future<ListJobsResponse> of(BerthCalls calls, ListJobsRequest request) {
        String filter = request.getStateFilter();
        String name = filter.equalsIgnoreCase("DEAD_LETTER") ? JobState.FAILED.name() : filter;
        Listing listing =
                new Listing(calls, state -> name.isEmpty() || state.name().equalsIgnoreCase(name));
        return listing.read(LIVE).compose(done -> listing.read(ENDED)).map(done -> listing.response());
    }

    private Future<Void> read(List<JobState> kind) {
        if (kind.stream().noneMatch(wanted) || isFull()) {
            return Future.succeededFuture();
        }
        // The other ranks of a failed gang have completed or were cancelled.
        List<JobState> states =
                kind.stream().filter(wanted.or(JobState.FAILED::equals)).toList();
        return calls.readJobs(states, page -> {
            Iterator<Job> jobs = page.iterator();
            return Loop.whileTrue(() -> addUpToAFailedGang(jobs)).map(done -> !isFull());
        });
    }

    /** Answers whether there may be more to add. */
    private Future<Boolean> addUpToAFailedGang(Iterator<Job> jobs) {
        while (jobs.hasNext() && !isFull()) {
            Job job = jobs.next();
            if (job.getNodes() > 0 && job.getState() == JobState.FAILED && job.getAttemptsCount() > 0) {
                return calls.ranks(job.getId()).map(ranks -> {
                    add(job, ranks);
                    return true;
                });
            }
            add(job, job.getNodes() == 0 ? List.of(job) : ranksSharingTheStateOf(job));
        }
        return Future.succeededFuture(false);
    }

    private static List<Job> ranksSharingTheStateOf(Job gang) {
        Map<String, String> nodesByRank = new HashMap<>();
        if (gang.getState() != JobState.QUEUED) {
            gang.getAttemptsList().forEach(attempt -> nodesByRank.put(attempt.getTask(), attempt.getNode()));
        }
        return IntStream.range(0, gang.getNodes())
                .mapToObj(rank -> Ids.task(Ids.parseJob(gang.getId()), rank))
                .map(id -> Job.newBuilder(gang)
                        .setId(id)
                        .setNode(nodesByRank.getOrDefault(id, ""))
                        .build())
                .toList();
    }

    private void add(Job job, List<Job> parts) {
        List<JobInfo> rows = parts.stream()
                .filter(part -> wanted.test(part.getState()))
                .map(Listing::row)
                .toList();
        bytes += ListJobsResponse.newBuilder().addAllJobs(rows).build().getSerializedSize();
        if (bytes <= MOST_BYTES) {
            rowsByJob.put(Ids.parseJob(job.getId()), rows);
        }
        if (JobStates.hasEnded(job.getState())) {
            endedJobs++;
        }
    }

    private boolean isFull() {
        return bytes > MOST_BYTES || endedJobs >= MOST_ENDED_JOBS;
    }

    private ListJobsResponse response() {
        ListJobsResponse.Builder response = ListJobsResponse.newBuilder();
        rowsByJob.values().forEach(response::addAllJobs);
        return response.build();
    }

    private static JobInfo row(Job job) {
        return JobInfo.newBuilder()
                .setJobId(job.getId())
                .setState(job.getState().name())
                .setCommand(Text.abbreviate(job.getCommand(), COMMAND_CHARACTERS))
                .setRequirement(job.getRequire())
                .setWorkerNode(job.getNode())
                .setPriority(job.getPriority())
                .setUser(job.getUser())
                .setSubmitTime(job.getSubmitTime().getSeconds())
                .setGroupId(Ids.group(job))
                .build();
    }
}
