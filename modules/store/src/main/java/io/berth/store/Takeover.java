package io.berth.store;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.stream.Collectors.toSet;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.DiskReply;
import io.berth.api.bus.DiskReply.Refusal;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.DiskState;
import io.berth.api.bus.DiskState.Role;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Wins an epoch, and brings this master's disk up to every batch that an earlier leader may have committed. */
final class Takeover {
    private final Masters masters;

    Takeover(Masters masters) {
        this.masters = masters;
    }

    CompletableFuture<Epoch> run() {
        return Stages.explained(masters.inspect(masters.self()), Obstacle::onOwnDisk)
                .thenCompose(own -> {
                    if (own.getRole() == Role.BLANK) {
                        throw new BerthException(
                                ErrorCode.UNAVAILABLE,
                                "this master's disk is blank, and waits for the others to fill it. Start the master that began"
                                        + " the cluster or, if the cluster has run before, " + masters.majority()
                                        + " of its "
                                        + masters.count() + " masters that still have their disks.");
                    }
                    Growth growth = new Growth(masters, own);
                    CompletableFuture<?> founded = DiskStates.isGrowing(own) ? growth.found() : completedFuture(true);
                    return founded.thenCompose(done -> survey(own))
                            .exceptionallyCompose(failure -> growth.resume()
                                    .thenCompose(admitted -> admitted ? survey(own) : failedFuture(failure)))
                            .thenCompose(voters -> claim(own.getCluster()));
                });
    }

    /** Learns which epoch to claim. A master that is cut off stops here, and so raises no promise that would depose a leader. */
    private CompletableFuture<Map<Integer, DiskState>> survey(DiskState own) {
        DiskRequest anyEpoch = masters.sender(own.getCluster(), Long.MAX_VALUE);
        return masters.majorityOf(master -> masters.support(master, anyEpoch));
    }

    private CompletableFuture<Epoch> claim(String cluster) {
        long highest = masters.lastSeen().values().stream()
                .filter(disk -> disk.getCluster().equals(cluster))
                .mapToLong(DiskState::getPromisedEpoch)
                .max()
                .orElseThrow();
        Set<String> blank = masters.lastSeen().values().stream()
                .filter(DiskStates::isBlank)
                .map(DiskState::getId)
                .collect(toSet());
        DiskRequest sender = masters.sender(cluster, highest + 1);
        DiskRequest.Builder claim = sender.toBuilder().setClaim(DiskRequest.Claim.getDefaultInstance());
        return Stages.explained(masters.ask(masters.self(), claim), Obstacle::onOwnDisk)
                .thenCompose(own -> masters.majorityOf(
                        master -> master == masters.self() ? completedFuture(own) : masters.ask(master, claim)))
                .thenCompose(promises -> verify(sender, promises)
                        .thenCompose(standing -> catchUp(sender, promises))
                        .thenCompose(applied ->
                                proposeAgain(new Epoch(masters, sender, applied, blank), applied, promises)));
    }

    /**
     * The promises must all have stood at one time. Of five disks, one could otherwise promise, be wiped and be admitted
     * again by a lower epoch before the last promise is made.
     */
    private CompletableFuture<?> verify(DiskRequest sender, Map<Integer, DiskReply> promises) {
        CompletableFuture<?>[] checks = promises.entrySet().stream()
                .map(promise -> masters.support(promise.getKey(), sender).thenAccept(now -> {
                    if (!now.getId().equals(promise.getValue().getState().getId())) {
                        throw Obstacle.of(Refusal.OUT_OF_STEP);
                    }
                }))
                .toArray(CompletableFuture<?>[]::new);
        return Stages.explained(CompletableFuture.allOf(checks), obstacle -> obstacle.during("the takeover"));
    }

    /** Answers the last batch that this master's disk has then applied. */
    private CompletableFuture<Long> catchUp(DiskRequest sender, Map<Integer, DiskReply> promises) {
        DiskState own = requireNonNull(promises.get(masters.self())).getState();
        Map.Entry<Integer, DiskReply> furthest = Collections.max(
                promises.entrySet(),
                comparingLong(promise -> promise.getValue().getState().getAppliedBatch()));
        if (furthest.getValue().getState().getAppliedBatch() == own.getAppliedBatch()) {
            return completedFuture(own.getAppliedBatch());
        }
        return Stages.explained(
                        new RowCopy(masters, sender, furthest.getKey(), masters.self(), () -> true).onto(own),
                        obstacle -> obstacle.during("the new leader's catching up"))
                .thenApply(DiskState::getAppliedBatch);
    }

    /** If the next batch was committed, it is the pending one of the highest epoch. */
    private static CompletableFuture<Epoch> proposeAgain(Epoch epoch, long applied, Map<Integer, DiskReply> promises) {
        return promises.values().stream()
                .filter(promise -> promise.hasChanges() && promise.getState().getAppliedBatch() == applied)
                .max(comparingLong(promise -> promise.getState().getPendingEpoch()))
                .map(promise -> epoch.commit(promise.getChanges()).thenApply(done -> epoch))
                .orElseGet(() -> completedFuture(epoch));
    }
}
