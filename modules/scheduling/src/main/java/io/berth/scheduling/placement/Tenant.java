package io.berth.scheduling.placement;

import io.berth.api.Ids;
import io.berth.api.Units;
import io.berth.api.records.AttemptId;
import io.berth.api.records.GpuShare;
import io.berth.api.v1.GpuHolder;
import java.util.Comparator;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One attempt's share of one card. */
public final class Tenant {
    /** The same whatever the history, which a restart forgets. */
    static final Comparator<Tenant> ORDER =
            Comparator.comparing(tenant -> tenant.holding.attempt(), Holding.BY_ATTEMPT);

    final Holding holding;
    final GpuShare share;
    private @Nullable GpuHolder view;

    Tenant(Holding holding, GpuShare share) {
        this.holding = holding;
        this.share = share;
    }

    /** Made once, since its node is shown again after every start, end and sample. */
    public GpuHolder view(LongFunction<String> userOfJob) {
        if (view == null) {
            AttemptId attempt = holding.attempt();
            view = GpuHolder.newBuilder()
                    .setJob(Long.toString(attempt.getJob()))
                    .setTask(Ids.task(attempt.getJob(), attempt.getIndex()))
                    .setUser(userOfJob.apply(attempt.getJob()))
                    .setShare(Units.gpus(share.getMillionths()))
                    .build();
        }
        return view;
    }
}
