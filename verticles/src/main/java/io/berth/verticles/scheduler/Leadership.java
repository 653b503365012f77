package io.berth.verticles.scheduler;

import static io.berth.cluster.bus.Addresses.NOTHING;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.Batch;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.scheduling.Scheduler;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a term going. When a commit fails, memory is ahead of the disk, so the term is discarded and the next is built
 * from the disk, exactly as at a cold start. It belongs to the scheduler verticle's event loop.
 */
final class Leadership {
    private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);
    private static final long RETRY_MS = 1000;

    private final Context context;
    private final Bus bus;
    private final Clock clock;
    private final Function<Batch, Scheduler> restore;
    private final Consumer<Throwable> onFatal;
    private @Nullable Term term;
    private BerthException problem =
            new BerthException(ErrorCode.UNAVAILABLE, "the scheduler is starting. Try again in a moment.");

    Leadership(Context context, Bus bus, Clock clock, Function<Batch, Scheduler> restore, Consumer<Throwable> onFatal) {
        this.context = context;
        this.bus = bus;
        this.clock = clock;
        this.restore = restore;
        this.onFatal = onFatal;
    }

    /** Between terms it throws a {@link BerthException} that says why there is none. */
    Term term() {
        if (term == null) {
            throw problem;
        }
        return term;
    }

    Future<Void> takeOver() {
        return bus.request(Addresses.TAKE_OVER, NOTHING)
                .compose(stored -> context.executeBlocking(() -> restore.apply(stored), false)
                        .onSuccess(scheduler -> begin(stored, scheduler)))
                .mapEmpty();
    }

    private void begin(Batch stored, Scheduler scheduler) {
        term = new Term(stored.getEpoch(), scheduler, context, bus, clock, this::stepDown);
        term.decideSoon();
        LOG.info(
                "Scheduling in epoch {} with {} live jobs",
                stored.getEpoch(),
                stored.getChanges().getJobsCount());
        bus.publish(Addresses.LEADER_CHANGED, NOTHING);
    }

    private void stepDown(Throwable cause) {
        boolean wasLeading = term != null;
        term = null;
        if (!(cause instanceof BerthException refusal)) {
            onFatal.accept(cause);
            return;
        }
        problem = refusal;
        if (wasLeading) {
            LOG.warn("Scheduling is paused: {}", refusal.sentence());
        }
        context.owner().setTimer(RETRY_MS, timer -> takeOver().onFailure(this::stepDown));
    }
}
