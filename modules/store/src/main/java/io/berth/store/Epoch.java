package io.berth.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.berth.api.bus.DiskReply;
import io.berth.api.bus.DiskReply.Refusal;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.DiskState;
import io.berth.api.records.Changes;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Commits the batches of an epoch that a majority has promised, one at a time. Its first failure is its end. */
final class Epoch {
    private final Masters masters;
    private final DiskRequest sender;
    private final Set<String> blankBeforeClaim;
    private final RecentBatches recent;
    private final List<Feed> feeds;

    private long committed;
    private long tended;

    /** The number of the empty batch that began the epoch, once that is committed. */
    private long opening;

    private CompletableFuture<Void> lastCommit = completedFuture(null);
    private @Nullable CompletableFuture<Void> awaitingMajority;
    private @Nullable Throwable ended;
    private boolean leavesADiskOut;

    /** Those that had failed before this batch. Asking them for every batch would slow the leader, so it is a last resort. */
    private List<Feed> reserves = List.of();

    Epoch(Masters masters, DiskRequest sender, long applied, Set<String> blankBeforeClaim) {
        this.masters = masters;
        this.sender = sender;
        this.blankBeforeClaim = blankBeforeClaim;
        this.recent = new RecentBatches(applied);
        this.committed = applied;
        this.feeds = masters.all().stream().map(Feed::new).toList();
    }

    long number() {
        return sender.getEpoch();
    }

    /** The empty batch outranks whatever an earlier leader left pending on disks that the claim did not reach. */
    CompletableFuture<Changes> open() {
        return commit(Changes.getDefaultInstance())
                .thenCompose(done -> {
                    opening = committed;
                    return askOwnDisk(sender.toBuilder().setLoad(DiskRequest.Load.getDefaultInstance()));
                })
                .thenApply(DiskReply::getChanges);
    }

    CompletableFuture<Void> commit(Changes changes) {
        CompletableFuture<Void> previous = lastCommit;
        CompletableFuture<Void> result = new CompletableFuture<>();
        lastCommit = result;
        endOnFailure(previous.thenCompose(done -> propose(changes)).thenCompose(held -> settleOwnDisk()), result);
        return result;
    }

    CompletableFuture<Void> confirm() {
        if (ended != null) {
            return failedFuture(ended);
        }
        // A sole master has no rival.
        if (masters.count() == 1) {
            return completedFuture(null);
        }
        CompletableFuture<Void> result = new CompletableFuture<>();
        endOnFailure(masters.majorityOf(master -> masters.support(master, sender)), result);
        return result;
    }

    void tend() {
        // Among several masters the news is also how the leader learns of their disks.
        if (masters.count() > 1 || tended < committed) {
            tended = committed;
            feeds.forEach(feed -> feed.newsDue = true);
        }
        retry(feeds);
    }

    boolean needsSuccessor() {
        return ended != null || leavesADiskOut;
    }

    void end(Throwable cause) {
        if (ended == null) {
            ended = cause;
            recent.dropUpTo(recent.last());
        }
        if (awaitingMajority != null) {
            awaitingMajority.completeExceptionally(cause);
        }
    }

    private void endOnFailure(CompletableFuture<?> work, CompletableFuture<Void> result) {
        Stages.when(work, done -> result.complete(null), failure -> {
            end(failure);
            result.completeExceptionally(failure);
        });
    }

    private CompletableFuture<Void> propose(Changes changes) {
        if (ended != null) {
            return failedFuture(ended);
        }
        CompletableFuture<Void> held = new CompletableFuture<>();
        recent.add(changes);
        awaitingMajority = held;
        feeds.get(masters.self()).forgetObstacle();
        reserves = feeds.stream().filter(Feed::isResting).toList();
        feeds.forEach(Feed::advance);
        return held;
    }

    private CompletableFuture<?> settleOwnDisk() {
        committed = recent.last();
        // The disk of a sole master made rows of the batch as it took it.
        if (masters.count() == 1) {
            return completedFuture(true);
        }
        return askOwnDisk(news()).thenAccept(reply -> {
            // A rival has proposed the batch again since the vote, so it is pending in the rival's epoch.
            if (reply.getState().getAppliedBatch() < committed) {
                throw Obstacle.of(Refusal.NEWER_EPOCH).onOwnDisk();
            }
        });
    }

    private CompletableFuture<DiskReply> askOwnDisk(DiskRequest.Builder request) {
        return Stages.explained(masters.ask(masters.self(), request), Obstacle::onOwnDisk);
    }

    private DiskRequest.Builder news() {
        long appliedByAll = feeds.stream().mapToLong(Feed::applied).min().orElseThrow();
        return sender.toBuilder()
                .setSettle(DiskRequest.Settle.newBuilder()
                        .setCommittedBatch(committed)
                        .setAppliedByAll(appliedByAll));
    }

    /** In two passes, so that an answer that comes at once is not counted beside obstacles of the past. */
    private static void retry(List<Feed> feeds) {
        feeds.forEach(Feed::forgetObstacle);
        feeds.forEach(Feed::advance);
    }

    private void countVotes() {
        recent.dropUpTo(feeds.stream().mapToLong(Feed::held).min().orElseThrow());
        CompletableFuture<Void> held = awaitingMajority;
        if (held == null || held.isDone()) {
            return;
        }
        List<Feed> lacking =
                feeds.stream().filter(feed -> feed.held() < recent.last()).toList();
        List<Obstacle> obstacles =
                lacking.stream().map(Feed::obstacle).filter(Objects::nonNull).toList();
        Feed own = feeds.get(masters.self());
        Obstacle ownObstacle = own.obstacle();
        if (!lacking.contains(own) && masters.count() - lacking.size() >= masters.majority()) {
            held.complete(null);
        } else if (ownObstacle != null) {
            held.completeExceptionally(ownObstacle.onOwnDisk());
        } else if (masters.count() - obstacles.size() < masters.majority()) {
            List<Feed> untried = reserves.stream().filter(Feed::isResting).toList();
            reserves = List.of();
            if (untried.isEmpty()) {
                held.completeExceptionally(Obstacle.noMajority(masters.count(), obstacles));
            }
            retry(untried);
        }
    }

    /** Sends one disk what it lacks, with one request outstanding. After a failure it rests until it is retried. */
    private final class Feed {
        private final int master;
        private @Nullable DiskState state;
        private @Nullable Obstacle failure;
        private boolean busy;
        private boolean newsDue;

        Feed(int master) {
            this.master = master;
        }

        long held() {
            return state != null && refusal() == Refusal.NONE ? DiskStates.lastHeld(state, number()) : 0;
        }

        long applied() {
            return state != null && refusal() == Refusal.NONE ? state.getAppliedBatch() : 0;
        }

        @Nullable
        Obstacle obstacle() {
            return failure != null || refusal() == Refusal.NONE ? failure : Obstacle.of(refusal());
        }

        boolean isResting() {
            return !busy && obstacle() != null;
        }

        void forgetObstacle() {
            if (isResting()) {
                failure = null;
                state = null;
            }
        }

        void advance() {
            CompletableFuture<DiskState> step = busy || failure != null || ended != null ? null : nextStep();
            if (step != null) {
                Stages.when(
                        step,
                        reached -> {
                            state = reached;
                            stepEnded();
                        },
                        cause -> {
                            failure = Obstacle.of(cause);
                            stepEnded();
                        });
            }
        }

        private void stepEnded() {
            busy = false;
            countVotes();
            advance();
        }

        private Refusal refusal() {
            return state == null ? Refusal.NONE : DiskStates.refusal(state, sender);
        }

        private @Nullable CompletableFuture<DiskState> nextStep() {
            if (state == null) {
                busy = true;
                return masters.inspect(master);
            }
            if (refusal() == Refusal.NOT_A_VOTER) {
                return admit(state);
            }
            if (refusal() != Refusal.NONE) {
                leavesADiskOut |= refusal() == Refusal.NEWER_EPOCH;
                return null;
            }
            if (held() < recent.last()) {
                return recent.hasAllAfter(held())
                        ? ask(sender.toBuilder().setAccept(recent.after(held())))
                        : copy(state);
            }
            if (newsDue) {
                newsDue = false;
                return ask(news());
            }
            return null;
        }

        /** The lost disk's votes can count no more in an epoch that was claimed without it, after its loss. */
        private @Nullable CompletableFuture<DiskState> admit(DiskState blank) {
            if (!blankBeforeClaim.contains(blank.getId())) {
                leavesADiskOut = true;
                return null;
            }
            if (opening == 0) {
                return null;
            }
            return DiskStates.hasCopied(blank, sender.getCluster(), opening)
                    ? ask(sender.toBuilder()
                            .setAdmit(DiskRequest.Admit.newBuilder()
                                    .setDisk(blank.getId())
                                    .setBatch(opening)))
                    : copy(blank);
        }

        private CompletableFuture<DiskState> copy(DiskState target) {
            busy = true;
            return new RowCopy(masters, sender, masters.self(), master, () -> ended == null).onto(target);
        }

        private CompletableFuture<DiskState> ask(DiskRequest.Builder request) {
            busy = true;
            return masters.ask(master, request).thenApply(DiskReply::getState);
        }
    }
}
