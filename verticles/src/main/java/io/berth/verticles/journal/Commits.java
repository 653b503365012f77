package io.berth.verticles.journal;

import com.google.protobuf.Empty;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.Batch;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.store.Proposer;
import io.berth.store.Publisher;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.util.List;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Commits a batch, then has it published. It belongs to the journal verticle's event loop. */
final class Commits {
    private static final Logger LOG = LoggerFactory.getLogger(Commits.class);

    private final Context context;

    private final Proposer proposer;
    private final Publisher publisher;
    private final WorkerExecutor publishing;
    private final Publications publications;
    private boolean mapsAreStale;
    private boolean earlierMapsRemain;

    Commits(Context context, Bus bus, Proposer proposer, Publisher publisher, WorkerExecutor publishing) {
        this.context = context;

        this.proposer = proposer;
        this.publisher = publisher;
        this.publishing = publishing;
        this.publications = new Publications(context.owner(), bus, this::publish);
    }

    Future<Batch> takeOver() {
        return Future.fromCompletionStage(proposer.takeOver(), context)
                .compose(live -> onMaps(() -> publisher.begin(live)).map(live))
                .onSuccess(live -> {
                    mapsAreStale = false;
                    earlierMapsRemain = true;
                });
    }

    Future<Empty> commit(Batch batch) {
        return Future.fromCompletionStage(proposer.commit(batch), context)
                .compose(durable -> publications.add(batch))
                .map(Addresses.NOTHING);
    }

    Future<Void> confirm() {
        return Future.fromCompletionStage(proposer.confirm(), context);
    }

    /** Returns whether a new epoch is needed. */
    boolean tend() {
        proposer.tend();
        if (earlierMapsRemain) {
            earlierMapsRemain = false;
            onMaps(publisher::dropEarlierEpochs).onFailure(failure -> earlierMapsRemain = true);
        }
        return mapsAreStale || proposer.wantsNewEpoch();
    }

    /** The batches are durable whatever becomes of the maps, and a new epoch refills them. */
    private Future<?> publish(List<Batch> batches) {
        return onMaps(() -> publisher.publish(batches))
                .onFailure(failure -> mapsAreStale = true)
                .otherwiseEmpty();
    }

    private Future<Object> onMaps(Runnable work) {
        return publishing.executeBlocking(Executors.callable(work), false).recover(failure -> {
            LOG.warn("The IMaps could not be written: {}", failure.toString());
            return Future.failedFuture(new BerthException(
                    ErrorCode.UNAVAILABLE, "the cluster's members are changing. Try again in a moment."));
        });
    }
}
