package io.berth.verticles.scheduler;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.records.JobSpec;
import io.berth.hardware.DiskSpace;
import io.berth.scheduling.requirement.Requirements;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The checks of a submission that block: its expressions and the free disk. Those that come during one trip to a worker thread share the next,
 * and are answered in the order of their coming. It belongs to the scheduler verticle's event loop.
 */
final class Screening {
    interface WorkerThread {
        Future<List<Future<JobSpec>>> run(Supplier<List<Future<JobSpec>>> work);
    }

    private record Candidate(JobSpec spec, Promise<JobSpec> verdict) {}

    private final WorkerThread thread;
    private final DiskSpace disk;
    private List<Candidate> waiting = new ArrayList<>();
    private boolean busy;

    Screening(WorkerThread thread, DiskSpace disk) {
        this.thread = thread;
        this.disk = disk;
    }

    Future<JobSpec> check(JobSpec spec) {
        Promise<JobSpec> verdict = Promise.promise();
        waiting.add(new Candidate(spec, verdict));
        checkWaiting();
        return verdict.future();
    }

    private void checkWaiting() {
        if (busy || waiting.isEmpty()) {
            return;
        }
        List<Candidate> candidates = waiting;
        waiting = new ArrayList<>();
        busy = true;
        thread.run(() -> judge(candidates)).onComplete(verdicts -> {
            for (int i = 0; i < candidates.size(); i++) {
                candidates
                        .get(i)
                        .verdict()
                        .handle(
                                verdicts.succeeded()
                                        ? verdicts.result().get(i)
                                        : Future.failedFuture(verdicts.cause()));
            }
            // Only now, since a trip that is over at once is answered at once, and would overtake these.
            busy = false;
            checkWaiting();
        });
    }

    private List<Future<JobSpec>> judge(List<Candidate> candidates) {
        Optional<String> shortage = disk.shortage();
        return candidates.stream()
                .map(candidate -> Future.succeededFuture(candidate.spec()).map(spec -> checked(spec, shortage)))
                .toList();
    }

    private static JobSpec checked(JobSpec spec, Optional<String> shortage) {
        Requirements.compile(spec.getRequirement());
        Requirements.compile(spec.getPreference());
        if (shortage.isPresent()) {
            throw new BerthException(ErrorCode.DISK_FULL, shortage.get() + ". Free some space and submit again.");
        }
        return spec;
    }
}
