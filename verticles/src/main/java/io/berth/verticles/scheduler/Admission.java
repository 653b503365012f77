package io.berth.verticles.scheduler;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.FindByKey;
import io.berth.api.bus.JobIds;
import io.berth.api.bus.StatesOfJobs;
import io.berth.api.bus.SubmitJob;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.v1.JobState;
import io.berth.api.v1.SubmitResponse;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.hardware.DiskSpace;
import io.berth.scheduling.requirement.Demands;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashMap;
import java.util.Map;

/**
 * What comes between a submission and the core, because it blocks: the key, the disk, the requirement and the parents. It belongs
 * to the scheduler verticle's event loop.
 *
 * <p>A key is in {@code inFlight} from its arrival until its job is on disk, so a repeat finds it in one or the other.
 */
final class Admission {
    private final Context context;
    private final Bus bus;
    private final Leadership leadership;
    private final Screening screening;
    private final Map<FindByKey, Future<SubmitResponse>> inFlight = new HashMap<>();
    private boolean stopping;

    Admission(Context context, Bus bus, Leadership leadership, DiskSpace disk) {
        this.context = context;
        this.bus = bus;
        this.leadership = leadership;
        this.screening = new Screening(work -> context.executeBlocking(work::get), disk);
    }

    void refuseNewJobs() {
        stopping = true;
    }

    boolean isStopping() {
        return stopping;
    }

    Future<SubmitResponse> submit(SubmitJob command) {
        // Before the key is looked at, since a repeat is compared with the job as it was stored.
        JobSpec spec = command.getDraft().getJob().getSpec();
        boolean mayNameVendor = spec.getRequirement().contains("gpu_vendor");
        return command.getCpusFromRequirement() || command.getMemoryFromRequirement() || mayNameVendor
                ? context.executeBlocking(() -> withDemandsReserved(command)).compose(this::submitOnce)
                : submitOnce(command);
    }

    private static SubmitJob withDemandsReserved(SubmitJob command) {
        SubmitJob.Builder reserved = command.toBuilder();
        JobSpec.Builder spec = reserved.getDraftBuilder().getJobBuilder().getSpecBuilder();
        Demands demands = Demands.of(spec.getRequirement());
        if (command.getCpusFromRequirement()) {
            demands.cpuMillis().ifPresent(spec.getResourcesBuilder()::setCpuMillis);
        }
        if (command.getMemoryFromRequirement()) {
            demands.memoryMb().ifPresent(spec.getResourcesBuilder()::setMemoryMb);
        }
        if (spec.getResources().getGpuCount() > 0) {
            demands.gpuVendor().ifPresent(spec.getResourcesBuilder()::setGpuVendor);
        }
        return reserved.build();
    }

    private Future<SubmitResponse> submitOnce(SubmitJob command) {
        JobRecord job = command.getDraft().getJob();
        // A key's absence is proof only within one term, since in any other a repeat may have been committed.
        Term term = leadership.term();
        if (job.getSubmissionKey().isEmpty() || command.getDryRun()) {
            return admit(command, term);
        }
        FindByKey key = FindByKey.newBuilder()
                .setOwner(job.getOwner())
                .setKey(job.getSubmissionKey())
                .build();
        Future<SubmitResponse> earlier = inFlight.get(key);
        if (earlier != null) {
            return earlier.transform(settled -> submitOnce(command));
        }
        Promise<SubmitResponse> answer = Promise.promise();
        inFlight.put(key, answer.future());
        bus.request(Addresses.FIND_BY_KEY, key)
                .compose(found -> found.getJobsCount() == 0
                        ? admit(command, term)
                        : repeat(job, found.getJobs(0).getJob()))
                .andThen(settled -> inFlight.remove(key))
                .onComplete(answer);
        return answer.future();
    }

    /** The states on the disk of the jobs that this one is to come after. */
    Future<Map<Long, JobState>> parentsOf(JobSpec spec) {
        JobIds parents = JobIds.newBuilder()
                .addAllIds(spec.getAfterList())
                .addAllIds(spec.getAfterAnyList())
                .build();
        return parents.getIdsCount() == 0
                ? Future.succeededFuture(Map.of())
                : bus.request(Addresses.FIND_STATES, parents).map(StatesOfJobs::getByJobMap);
    }

    void requireOpen() {
        if (stopping) {
            throw new BerthException(
                    ErrorCode.DRAINING,
                    "the node is stopping and takes no new jobs. Submit again once it has restarted.");
        }
    }

    private Future<SubmitResponse> admit(SubmitJob command, Term term) {
        return screening
                .check(command.getDraft().getJob().getSpec())
                .compose(this::parentsOf)
                .compose(parents -> {
                    requireOpen();
                    return term.execute((scheduler, now) -> scheduler.submit(command, parents, now));
                });
    }

    private static Future<SubmitResponse> repeat(JobRecord asked, JobRecord existing) {
        if (!asked.getSpec().equals(existing.getSpec())) {
            throw new BerthException(
                    ErrorCode.KEY_REUSED,
                    "that key belongs to job " + existing.getId()
                            + ", which is a different job. Use a new key for each.");
        }
        return Future.succeededFuture(SubmitResponse.newBuilder()
                .setId(Long.toString(existing.getId()))
                .build());
    }
}
