package io.berth.store;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.Batch;
import io.berth.api.records.Changes;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * A master's way to lead: it commits batches to a majority of the disks, by the rules in docs/replication.md. Several
 * masters may try at once without harm. One thread makes every call and completes every stage.
 *
 * <p>A stage fails with a {@link BerthException}, {@code UNAVAILABLE} or {@code DISK_FULL}. That ends the epoch, and
 * only the next takeover tells whether the batch was committed.
 */
public final class Proposer {
    private final Masters masters;
    private @Nullable Epoch epoch;
    private @Nullable CompletableFuture<Batch> takeover;

    public Proposer(int masters, int self, Disks disks) {
        checkArgument(self >= 0 && self < masters, "there is no master %s among %s", self, masters);
        this.masters = new Masters(masters, self, disks);
    }

    /**
     * Ends the current epoch, and answers a new one with the live records. A call during a takeover shares its outcome,
     * so that impatience cannot keep a long copy from finishing.
     */
    public CompletionStage<Batch> takeOver() {
        if (takeover != null && !takeover.isDone()) {
            return takeover;
        }
        CompletableFuture<Batch> result = new CompletableFuture<>();
        takeover = result;
        // Or it would keep every record that was live at that moment.
        Stages.when(result, live -> forget(result), failure -> forget(result));
        Epoch previous = epoch;
        epoch = null;
        if (previous != null) {
            previous.end(unavailable("epoch " + previous.number() + " gave way to a new one"));
        }
        Stages.forward(new Takeover(masters).run().thenCompose(this::open), result);
        return result;
    }

    /**
     * Completes once a majority holds the batch and {@link History} can read it on this master. Batches commit in the
     * order of the calls. One with nothing to store is a {@link #confirm}.
     */
    public CompletionStage<Void> commit(Batch batch) {
        if (epoch == null) {
            return notLeading();
        }
        if (batch.getEpoch() != epoch.number()) {
            return failedFuture(unavailable(
                    "a batch of epoch " + batch.getEpoch() + " came after epoch " + epoch.number() + " began"));
        }
        Changes stored = Rows.storedPartOf(batch.getChanges());
        return stored.getSerializedSize() == 0 ? epoch.confirm() : epoch.commit(stored);
    }

    /** Proves, without a write, that no other master had taken over when it was called. */
    public CompletionStage<Void> confirm() {
        return epoch == null ? notLeading() : epoch.confirm();
    }

    /** To be called about once a second. Catches up and admits disks, and drops the tombstones that all have applied. */
    public void tend() {
        if (epoch != null) {
            epoch.tend();
        }
    }

    /** The epoch has ended, or a disk cannot vote until the next: it is blank, or has promised a higher epoch to a rival. */
    public boolean wantsNewEpoch() {
        return epoch != null && epoch.needsSuccessor();
    }

    private void forget(CompletableFuture<Batch> finished) {
        if (takeover == finished) {
            takeover = null;
        }
    }

    private CompletableFuture<Batch> open(Epoch won) {
        CompletableFuture<Batch> opened = won.open().thenApply(live -> {
            epoch = won;
            return Batch.newBuilder().setEpoch(won.number()).setChanges(live).build();
        });
        return opened.exceptionallyCompose(failure -> {
            won.end(failure);
            return failedFuture(failure);
        });
    }

    private static CompletionStage<Void> notLeading() {
        return failedFuture(unavailable("this master has not taken over"));
    }

    private static BerthException unavailable(String cause) {
        return new BerthException(ErrorCode.UNAVAILABLE, cause + ". Try again.");
    }
}
