package io.berth.verticles.scheduler;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.Text;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.Revival;
import io.berth.api.bus.Warnings;
import io.berth.api.records.JobRecord;
import io.berth.api.v1.JobState;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.vertx.core.Future;
import java.util.HashSet;
import java.util.Set;

/** Brings ended jobs back from the disk for {@code jobs retry}. It belongs to the scheduler verticle's event loop. */
final class Revivals {
    private final Bus bus;
    private final Leadership leadership;
    private final Admission admission;

    /** One at a time for each job, or a slow one could bring back records that a quicker one has outdated. */
    private final Set<Long> inFlight = new HashSet<>();

    Revivals(Bus bus, Leadership leadership, Admission admission) {
        this.bus = bus;
        this.leadership = leadership;
        this.admission = admission;
    }

    Future<Warnings> retry(JobRef target) {
        admission.requireOpen();
        Term term = leadership.term();
        if (!inFlight.add(target.getJob())) {
            throw refusal("job " + target.getJob() + " is being queued again already.");
        }
        return bus.request(Addresses.FIND_REVIVAL, target)
                .compose(revival -> revive(term, checked(revival, target)))
                .andThen(settled -> inFlight.remove(target.getJob()));
    }

    private Future<Warnings> revive(Term term, Revival revival) {
        return admission
                .parentsOf(revival.getDraft().getJob().getSpec())
                .compose(parents -> term.execute((scheduler, now) -> {
                    scheduler.revive(revival, parents, now);
                    return warnings(revival);
                }));
    }

    private static Revival checked(Revival revival, JobRef target) {
        JobRecord job = revival.getDraft().getJob();
        String name = "job " + job.getId();
        if (!JobStates.hasEnded(job.getState())) {
            throw refusal(name + " has not ended. Wait for it, or cancel it first.");
        }
        if (job.getState() == JobState.COMPLETED) {
            throw refusal(name + " completed, so it has nothing to retry. Submit it again.");
        }
        if (job.getSpec().getHerePid() != 0) {
            throw refusal(name + " belonged to a terminal. Use `berth run --here` again.");
        }
        if (target.hasTask() && job.getSpec().hasArray()) {
            if (job.getNextTask() < job.getSpec().getTaskCount()) {
                throw refusal(name + " has tasks that never started, so it can be retried only as a whole.");
            }
            if (revival.getTasksCount() == 0) {
                throw refusal(
                        "task " + Ids.task(job.getId(), target.getTask()) + " completed, so it has nothing to retry.");
            }
        }
        return revival;
    }

    private static Warnings warnings(Revival revival) {
        Warnings.Builder warnings = Warnings.newBuilder();
        if (revival.getMore()) {
            warnings.addSentences("only the first " + Text.count(revival.getTasksCount(), "task")
                    + " that did not complete were queued. Retry the job again when it has ended.");
        }
        return warnings.build();
    }

    private static BerthException refusal(String sentence) {
        return new BerthException(ErrorCode.WRONG_STATE, sentence);
    }
}
