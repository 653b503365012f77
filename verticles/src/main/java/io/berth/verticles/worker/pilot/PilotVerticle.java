package io.berth.verticles.worker.pilot;

import io.berth.api.bus.PilotTicket;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Gives a {@link Pilot} its context. Deploy it on a worker thread. */
public final class PilotVerticle extends VerticleBase {
    private final PilotTicket ticket;
    private final Allotment allotment;
    private final CompletionStage<String> signal;
    private final CompletableFuture<Departure> departure = new CompletableFuture<>();
    private @Nullable Pilot pilot;

    /** @param signal gives the signal's name, on any thread, when the process is told to end */
    public PilotVerticle(PilotTicket ticket, Allotment allotment, CompletionStage<String> signal) {
        this.ticket = ticket;
        this.allotment = allotment;
        this.signal = signal;
    }

    public CompletionStage<Departure> departure() {
        return departure;
    }

    @Override
    public Future<?> start() {
        Pilot started = new Pilot(context, ticket, allotment, departure::complete);
        pilot = started;
        return started.start()
                .onSuccess(
                        running -> Future.fromCompletionStage(signal, context).onSuccess(started::onSignal));
    }

    @Override
    public Future<?> stop() {
        if (pilot != null) {
            pilot.close();
        }
        return Future.succeededFuture();
    }
}
