package io.berth.verticles.scheduler;

import static io.berth.cluster.bus.Addresses.NOTHING;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.Batch;
import io.berth.api.bus.LeaderNews;
import io.berth.cluster.Peer;
import io.berth.cluster.Roster;
import io.berth.cluster.View;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.scheduling.Scheduler;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leads when it is this master's turn, and tells every member. When a commit fails, memory is ahead of the disks, so the
 * term is discarded and the next is built from them, exactly as at a cold start. It belongs to the scheduler verticle's
 * event loop.
 */
final class Leadership {
    private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);
    private static final long NEWS_MS = 1000;

    /** A leader with nobody to tell needs only to keep its own roster's news fresh. */
    private static final int TICKS_BETWEEN_NEWS_ALONE = 4;

    /** A disk that is far behind copies rows first. */
    private static final Duration LONGEST_TAKEOVER = Duration.ofMinutes(30);

    private final Context context;
    private final Bus bus;
    private final Roster roster;
    private final Clock clock;
    private final Function<Batch, Scheduler> restore;
    private final Consumer<Throwable> onFatal;
    private final Turns turns = new Turns(monotonicMs());
    private @Nullable Term term;
    private @Nullable BerthException problem;
    private boolean claiming;
    private boolean votes;
    private long claimTime;
    private long ticks;

    /** Those that have held parts of this term's IMaps. */
    private final Set<Peer> mapHolders = new HashSet<>();

    Leadership(
            Context context,
            Bus bus,
            Roster roster,
            Clock clock,
            Function<Batch, Scheduler> restore,
            Consumer<Throwable> onFatal) {
        this.context = context;
        this.bus = bus;
        this.roster = roster;
        this.clock = clock;
        this.restore = restore;
        this.onFatal = onFatal;
    }

    /** An only master has nobody to wait for, so for it this ends with its first takeover. */
    Future<?> start() {
        roster.onChange(() -> context.runOnContext(changed -> review()));
        context.owner().setPeriodic(NEWS_MS, timer -> onTick());
        return roster.view().seats().size() == 1 ? takeOver() : Future.succeededFuture();
    }

    /** Between terms it throws a {@link BerthException} that says why there is none. */
    Term term() {
        if (term == null) {
            throw problem != null && roster.view().hasMajority() ? problem : roster.noLeader();
        }
        return term;
    }

    private void onTick() {
        if (++ticks % TICKS_BETWEEN_NEWS_ALONE != 0
                && term != null
                && roster.view().isAlone()) {
            return;
        }
        Term tended = term;
        bus.request(Addresses.TEND, NOTHING).onSuccess(journal -> {
            votes = journal.getVotes();
            // A deposed leader must yield, not claim again.
            review();
            if (tended != null && journal.getWantsNewEpoch()) {
                renew(tended);
            }
            announce();
        });
    }

    private void review() {
        View view = roster.view();
        if (term == null) {
            problem = roster.leading().isPresent() ? null : problem;
            if (!claiming && turns.isOurs(view, roster.isContested(), monotonicMs())) {
                takeOver();
            }
        } else if (!view.hasMajority()) {
            term.end(roster.noLeader());
        } else if (roster.leading().map(LeaderNews::getEpoch).orElse(0L) > term.epoch()) {
            term.end(new BerthException(ErrorCode.UNAVAILABLE, "another master has taken over. Try again."));
        } else if (!view.masters().containsAll(mapHolders)) {
            renew(term);
        } else {
            mapHolders.addAll(view.masters());
        }
    }

    /** Begins a new epoch with no pause, to refill the IMaps or to admit a disk. */
    private void renew(Term current) {
        if (term == current) {
            term = null;
            current.end(new BerthException(ErrorCode.UNAVAILABLE, "the masters have changed. Try again."));
            takeOver();
        }
    }

    private Future<?> takeOver() {
        claiming = true;
        claimTime = monotonicMs();
        mapHolders.clear();
        mapHolders.addAll(roster.view().masters());
        return bus.requestWithin(Addresses.TAKE_OVER, NOTHING, LONGEST_TAKEOVER)
                .compose(stored -> context.executeBlocking(() -> restore.apply(stored), false)
                        .compose(scheduler -> open(stored, scheduler)))
                .andThen(settled -> claiming = false)
                .onSuccess(this::begin)
                .onFailure(this::giveUp);
    }

    /** The first decision puts the nodes in the IMaps, so it comes before any reader. */
    private Future<Term> open(Batch stored, Scheduler scheduler) {
        Term next = new Term(stored.getEpoch(), scheduler, context, bus, clock, this::onEnded);
        return next.execute((core, now) -> next)
                .onSuccess(opened -> LOG.info(
                        "Leading in epoch {} with {} live jobs",
                        stored.getEpoch(),
                        stored.getChanges().getJobsCount()));
    }

    private void begin(Term opened) {
        term = opened;
        problem = null;
        announce();
    }

    private void onEnded(Term ended, Throwable cause) {
        if (term == ended) {
            term = null;
            giveUp(cause);
        }
    }

    private void giveUp(Throwable cause) {
        if (!(cause instanceof BerthException refusal)) {
            onFatal.accept(cause);
            return;
        }
        if (problem == null || !problem.sentence().equals(refusal.sentence())) {
            LOG.warn("Not leading: {}", refusal.sentence());
        }
        problem = refusal;
        turns.onFailure(roster.view(), claimTime, monotonicMs());
        announce();
    }

    private void announce() {
        LeaderNews news = LeaderNews.newBuilder()
                .setMember(roster.self())
                .setEpoch(term == null ? 0 : term.epoch())
                .setClaiming(claiming)
                .setVotes(votes || term != null)
                .setProblem(problem == null ? "" : problem.getMessage())
                .build();

        bus.publish(Addresses.LEADER_NEWS, news);
    }

    private static long monotonicMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }
}
