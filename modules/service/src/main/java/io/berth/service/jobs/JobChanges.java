package io.berth.service.jobs;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.Limits;
import io.berth.api.Text;
import io.berth.api.bus.CancelJob;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.SettleTask;
import io.berth.api.bus.UpdateJob;
import io.berth.api.records.Settlement;
import io.berth.api.v1.CancelJobRequest;
import io.berth.api.v1.CancelJobResponse;
import io.berth.api.v1.Job;
import io.berth.api.v1.RetryJobRequest;
import io.berth.api.v1.RetryJobResponse;
import io.berth.api.v1.SettleTaskRequest;
import io.berth.api.v1.UpdateJobRequest;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.service.calls.Caller;
import io.berth.service.calls.Checks;
import io.vertx.core.Future;

/** The methods that change a job. Each is for its owner or an admin, and answers with the job as it then is. */
public final class JobChanges {
    private final Bus bus;
    private final JobFinder finder;
    private final JobPresenter presenter;

    public JobChanges(Bus bus, JobFinder finder, JobPresenter presenter) {
        this.bus = bus;
        this.finder = finder;
        this.presenter = presenter;
    }

    public Future<CancelJobResponse> cancel(Caller caller, CancelJobRequest request) {
        JobRef target = Ids.parse(request.getId());
        CancelJob.Builder command = CancelJob.newBuilder().setBy(caller.account());
        return permit(caller, target, "cancel it")
                .compose(permitted -> bus.request(
                        Addresses.CANCEL, command.setTarget(permitted).build()))
                .compose(cancelled -> current(target)
                        .map(job -> CancelJobResponse.newBuilder()
                                .setJob(job)
                                .setAlreadyEnded(!cancelled.getWasLive())
                                .build()));
    }

    public Future<Job> update(Caller caller, UpdateJobRequest request) {
        JobRef target = Ids.job(Ids.parseJob(request.getId()));
        Checks.require(
                request.hasHeld() || request.hasPriority() || request.hasWalltimeSeconds(),
                "say what to change: held, priority or walltime_seconds.");
        UpdateJob.Builder command =
                UpdateJob.newBuilder().setJob(target.getJob()).setByAdmin(caller.admin());
        if (request.hasHeld()) {
            command.setHeld(request.getHeld());
        }
        if (request.hasPriority()) {
            command.setPriority(Checks.priority(request.getPriority()));
        }
        if (request.hasWalltimeSeconds()) {
            command.setWalltimeMs(Checks.millis(request.getWalltimeSeconds()));
        }
        return permit(caller, target, "change it")
                .compose(permitted -> bus.request(Addresses.UPDATE, command.build()))
                .compose(updated -> current(target));
    }

    public Future<RetryJobResponse> retry(Caller caller, RetryJobRequest request) {
        JobRef target = Ids.parse(request.getId());
        return permit(caller, target, "retry it")
                .compose(permitted -> bus.request(Addresses.RETRY, permitted))
                .compose(warnings -> current(target)
                        .map(job -> RetryJobResponse.newBuilder()
                                .setJob(job)
                                .addAllWarnings(warnings.getSentencesList())
                                .build()));
    }

    public Future<Job> settle(Caller caller, SettleTaskRequest request) {
        caller.requireAdmin("settle a task");
        JobRef target = Ids.parse(request.getId());
        ByteString output = request.getOutput();
        Settlement.Builder settlement = Settlement.newBuilder()
                .setBy(caller.account())
                .setSuccess(request.getSuccess())
                .setError(request.getSuccess() ? "" : Text.abbreviate(request.getError(), Limits.KEPT_TAIL_BYTES))
                .setOutput(output.substring(Math.max(0, output.size() - Limits.KEPT_TAIL_BYTES)));
        SettleTask command = SettleTask.newBuilder()
                .setTarget(target)
                .setSettlement(settlement)
                .build();
        return finder.find(target)
                .compose(known -> bus.request(Addresses.SETTLE, command))
                .compose(settled -> current(target));
    }

    /** Answers with what is to change, since the ranks of a gang share one fate. */
    private Future<JobRef> permit(Caller caller, JobRef target, String action) {
        return finder.find(target).map(subject -> {
            caller.requireControlOf(subject.job(), action);
            return subject.job().getSpec().getGang() ? Ids.job(target.getJob()) : target;
        });
    }

    private Future<Job> current(JobRef target) {
        return finder.find(target).compose(presenter::present);
    }
}
