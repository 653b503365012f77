package io.berth.verticles.monitor;

import io.berth.api.v1.Activity;
import io.berth.cluster.Roster;
import io.berth.cluster.View;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Events;
import io.berth.cluster.bus.Reads;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.Executors;

/**
 * Keeps the last hour's load on a master. The leader takes each sample and then swaps its whole ring with every other
 * master, so that whichever leads next has it, however long it was away.
 */
public final class ActivityVerticle extends VerticleBase {
    /** And at a stop, so only a crash of every master loses any. */
    private static final Duration SAVE_INTERVAL = Duration.ofMinutes(5);

    /** Less than half an interval, so that a late answer is not taken for the next sample. */
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    private final Bus bus;
    private final Roster roster;
    private final ActivityFile file;
    private final Clock clock;
    private final ActivityRing ring = new ActivityRing();

    public ActivityVerticle(Bus bus, Roster roster, Path file, Clock clock) {
        this.bus = bus;
        this.roster = roster;
        this.file = new ActivityFile(file);
        this.clock = clock;
    }

    @Override
    public Future<?> start() {
        return context.executeBlocking(file::read).compose(saved -> {
            merge(saved);
            awaitNextSample();
            vertx.setPeriodic(SAVE_INTERVAL.toMillis(), timer -> save());
            return Future.all(
                    bus.listen(Events.COMMITTED, committed -> ring.count(committed.getHappenings())),
                    bus.serve(Reads.ACTIVITY, request -> Future.succeededFuture(read())),
                    bus.serve(Events.SWAP_ACTIVITY, theirs -> {
                        merge(theirs);
                        return Future.succeededFuture(read());
                    }));
        });
    }

    @Override
    public Future<?> stop() {
        return save();
    }

    private void awaitNextSample() {
        vertx.setTimer(ActivityRing.untilNextSampleMs(clock.millis()), timer -> {
            awaitNextSample();
            bus.requestWithin(Events.CENSUS, Addresses.NOTHING, PATIENCE)
                    .onSuccess(load -> {
                        ring.sample(load, clock.millis());
                        swapWithOtherMasters();
                    })
                    .onFailure(notLeading -> ring.skip());
        });
    }

    /** A master that does not answer is brought up to date by a later swap. */
    private void swapWithOtherMasters() {
        View view = roster.view();
        for (int seat = 0; seat < view.seats().size(); seat++) {
            if (!view.seats().get(seat).equals(view.self().seat())) {
                bus.requestWithin(Events.swapActivity(seat), read(), PATIENCE).onSuccess(this::merge);
            }
        }
    }

    private Activity read() {
        return ring.read(clock.millis());
    }

    private void merge(Activity other) {
        ring.merge(other, clock.millis());
    }

    private Future<?> save() {
        Activity activity = read();
        return context.executeBlocking(Executors.callable(() -> file.write(activity)));
    }
}
