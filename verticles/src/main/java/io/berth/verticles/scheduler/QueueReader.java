package io.berth.verticles.scheduler;

import io.berth.api.Limits;
import io.berth.api.bus.QueuePage;
import io.berth.api.bus.QueueQuery;
import io.berth.scheduling.Lineup;
import io.berth.scheduling.Scheduler;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Lists the queue for any number of readers at a bounded cost to the scheduler: the longer the queue, the longer one
 * copy of it serves. It belongs to the scheduler verticle's event loop.
 */
final class QueueReader {
    /** A second for 100,000 jobs. */
    private static final int JOBS_PER_MILLISECOND_KEPT = 100;

    private final Context context;
    private final Leadership leadership;
    private final Clock clock;
    private @Nullable Lineup kept;

    QueueReader(Context context, Leadership leadership, Clock clock) {
        this.context = context;
        this.leadership = leadership;
        this.clock = clock;
    }

    Future<QueuePage> page(QueueQuery query) {
        Scheduler scheduler = leadership.term().scheduler();
        Lineup lineup = kept == null ? keep(scheduler.lineup(clock.millis())) : kept;
        return context.executeBlocking(() -> lineup.page(query), false);
    }

    private Lineup keep(Lineup lineup) {
        // A short queue is cheap, and so always exact.
        if (lineup.size() > Limits.PAGE_SIZE) {
            kept = lineup;
            context.owner().setTimer(lineup.size() / JOBS_PER_MILLISECOND_KEPT, fired -> kept = null);
        }
        return lineup;
    }
}
