package io.berth.scheduling;

import static io.berth.api.Text.count;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import io.berth.api.Exits;
import io.berth.api.Ids;
import io.berth.api.Text;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.JobRecord;
import io.berth.api.records.Resources;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.Explanation.Verdict;
import io.berth.scheduling.backfill.Reservation;
import io.berth.scheduling.explain.Misfit;
import io.berth.scheduling.explain.Shortfalls;
import io.berth.scheduling.fairshare.Account;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Holding;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.pools.KnownPool;
import io.berth.scheduling.pools.PoolWords;
import io.berth.scheduling.pools.Supply;
import io.berth.scheduling.queue.Line;
import io.berth.scheduling.queue.QueueWalk;
import io.berth.scheduling.queue.Ticket;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The one thing that most keeps a job from starting, as a verdict and a sentence. It describes one moment: do not keep it. */
final class Obstacles {
    record Obstacle(Verdict verdict, String sentence) {}

    private static final int NAMED_PARENTS = 5;
    private static final int NAMED_POOLS = 3;

    private final ClusterState state;
    private final Prospects prospects;
    private final Supplier<Optional<Reservation>> reservation = Suppliers.memoize(this::findReservation);

    Obstacles(ClusterState state, Prospects prospects) {
        this.state = state;
        this.prospects = prospects;
    }

    /** What keeps the job out of the queue. */
    Optional<Obstacle> ofJob(Job job) {
        JobRecord record = job.record();
        if (record.getHeld()) {
            return Optional.of(new Obstacle(Verdict.HELD, "held until `berth jobs release`"));
        }
        if (record.getAwaitedCount() > 0) {
            return Optional.of(new Obstacle(Verdict.DEPENDENCY, parents(record.getAwaitedList())));
        }
        if (state.restoration().holdsBack(record)) {
            return Optional.of(new Obstacle(Verdict.DELAYED, state.restoration().reasonToWait()));
        }
        if (job.delayEnd() > state.now()) {
            return Optional.of(new Obstacle(Verdict.DELAYED, "delayed until " + Text.time(job.delayEnd())));
        }
        if (job.isAtItsLimit()) {
            return Optional.of(new Obstacle(
                    Verdict.CAPPED,
                    "waiting for its own tasks: " + job.runningCount() + " running, which is the array's limit"));
        }
        if (job.eligibleTime() > state.now()) {
            return Optional.of(new Obstacle(Verdict.DELAYED, backoff(job, job.nextTask(state.now()))));
        }
        return turnedAway(job);
    }

    private Optional<Obstacle> turnedAway(Job job) {
        List<String> reasons = job.exclusions().reasons();
        if (reasons.isEmpty()) {
            return Optional.empty();
        }
        Line line = new Line(job.newTicket());
        if (Misfit.capable(line, state.nodes().all()).count() >= job.tasksAtOnce()
                || !awaitedPools(line).isEmpty()) {
            return Optional.empty();
        }
        String others =
                reasons.size() > 1 ? "; " + count(reasons.size() - 1, "other node") + " turned it away too" : "";
        return Optional.of(
                new Obstacle(Verdict.NEVER_FITS, "waiting for a node that suits it: it " + reasons.get(0) + others));
    }

    /** Present if the job would not start even if everything were idle. */
    Optional<String> never(Line line) {
        return misfit(line)
                .or(() -> state.accounts().hasCaps(line.user())
                        ? state.accounts()
                                .capsOf(line.user())
                                .neverAllow(line.shape().tasksAtOnce(), smallestGrant(line))
                        : Optional.empty());
    }

    private Optional<String> misfit(Line line) {
        Supply supply = new Supply(state.pools(), line);
        int tasks = line.shape().tasksAtOnce();
        if (supply.pilots() > 0) {
            long capable = supply.pilots()
                    + Misfit.matching(line, state.nodes().all())
                            .filter(node -> !supply.includes(node))
                            .limit(tasks)
                            .count();
            return capable >= tasks
                    ? Optional.empty()
                    : Optional.of("fits too few nodes: needs " + tasks + ", and only " + capable
                            + " could take it, counting " + count(supply.pilots(), "pilot"));
        }
        return Misfit.of(line, state.nodes().all())
                .map(why -> why
                        + state.pools().all().stream()
                                .limit(NAMED_POOLS)
                                .map(pool -> "; " + PoolWords.misfit(pool, line))
                                .collect(joining()));
    }

    /** Those whose next pilot would take the job, the working ones first. */
    List<KnownPool> awaitedPools(Line line) {
        Job job = state.job(line.first().job());
        Predicate<Node> willing = template -> job == null
                || !job.exclusions().lacksDirectory(template)
                || FreshDirectories.areTheLastResort(job, state.nodes());
        return state.pools().all().stream()
                .filter(pool -> pool.templateFor(line).filter(willing).isPresent())
                .sorted(Comparator.comparing(KnownPool::state))
                .limit(NAMED_POOLS)
                .toList();
    }

    /** What keeps a job that is in the queue from starting. */
    Obstacle ofLine(Line line) {
        Optional<String> never = never(line);
        if (never.isPresent()) {
            return new Obstacle(Verdict.NEVER_FITS, never.get());
        }
        if (!prospects.isWithinCaps(line, smallestGrant(line))) {
            return capped(line);
        }
        List<Node> nodes = nearestFirst(line);
        if (nodes.size() < line.shape().tasksAtOnce()) {
            return withoutProspects(line);
        }
        long withRoom = nodes.stream()
                .filter(node -> prospects.grantNow(line, node).isPresent())
                .count();
        return withRoom >= line.shape().tasksAtOnce()
                ? behindReservation(line, nodes)
                : busy(line, lack(line, nodes, withRoom));
    }

    /** The nodes worth waiting for, those that lack least first. */
    List<Node> nearestFirst(Line line) {
        Resources needs = line.shape().needs();
        record Near(Node node, int shortfalls) {}
        return prospects.nodesWorthWaitingFor(line).stream()
                .map(node -> new Near(node, Shortfalls.of(needs, node.ledger()).size()))
                .sorted(Comparator.comparingInt(Near::shortfalls)
                        .thenComparingLong(near -> -near.node().ledger().freeGpuMillionths()))
                .map(Near::node)
                .toList();
    }

    /** The reservation that the ticket holds, or in a dry run would hold. */
    Optional<Reservation> reservationOf(Ticket ticket, Line line) {
        boolean behindAnother = reservation
                .get()
                .filter(first -> isAhead(first.ticket(), ticket))
                .isPresent();
        return behindAnother || !prospects.isOnlyBusy(line) ? Optional.empty() : Optional.of(prospects.reserve(line));
    }

    /** Too few nodes would have room even if their attempts ended. */
    private Obstacle withoutProspects(Line line) {
        Resources needs = line.shape().needs();
        List<Node> capable = Misfit.capable(line, state.nodes().all()).toList();
        for (Node node : capable) {
            if (!node.isOpenTo(needs)) {
                return busy(line, "waiting for " + node.name() + ": " + node.trouble());
            }
            if (Fit.find(needs, node.vacatedLedger()).isEmpty()) {
                return busy(
                        line,
                        "waiting for " + String.join(" and ", Shortfalls.of(needs, node.ledger())) + " on "
                                + node.name());
            }
        }
        Optional<Prospects.Claim> claim = prospects.claimAhead(line);
        if (claim.isPresent()) {
            return new Obstacle(
                    Verdict.CAPPED,
                    "waiting behind " + line.user() + "'s job " + claim.get().job()
                            + ", for which the room under user_gpus is kept");
        }
        if (capable.size() >= line.shape().tasksAtOnce()) {
            return capped(line);
        }
        return new Obstacle(
                Verdict.BUSY,
                "waiting for "
                        + awaitedPools(line).stream()
                                .findFirst()
                                .map(pool -> PoolWords.awaited(pool, line))
                                .orElse("the pool that it prefers"));
    }

    private Obstacle busy(Line line, String sentence) {
        return new Obstacle(
                Verdict.BUSY,
                sentence
                        + awaitedPools(line).stream()
                                .findFirst()
                                .map(pool -> ", or for " + PoolWords.awaited(pool, line))
                                .orElse(""));
    }

    private Obstacle capped(Line line) {
        Account account = state.accounts().of(line.user());
        return new Obstacle(
                Verdict.CAPPED,
                state.accounts()
                        .capsOf(line.user())
                        .describeReached(account, line.shape().tasksAtOnce()));
    }

    private static String lack(Line line, List<Node> nodes, long withRoom) {
        if (line.shape().tasksAtOnce() > 1) {
            return "waiting for " + line.shape().tasksAtOnce() + " nodes to have room at once (" + withRoom + " of "
                    + nodes.size() + " do)";
        }
        String others = nodes.size() > 1 ? ", the nearest of " + nodes.size() + " nodes that could take it" : "";
        return "waiting for "
                + String.join(
                        " and ",
                        Shortfalls.of(line.shape().needs(), nodes.get(0).ledger())) + " on "
                + nodes.get(0).name() + others;
    }

    private Obstacle behindReservation(Line line, List<Node> nodes) {
        Reservation ahead = reservation
                .get()
                .filter(first -> isAhead(first.ticket(), line.first()))
                .orElse(null);
        if (ahead == null || harmlessNodes(ahead, line, nodes) >= line.shape().tasksAtOnce()) {
            return new Obstacle(Verdict.NOT_WAITING, "about to start");
        }
        String when = ahead.startTime() == Holding.NO_END ? "" : " from " + Text.time(ahead.startTime());
        return new Obstacle(
                Verdict.BUSY,
                "waiting behind job " + ahead.ticket().job() + ", for which the free room on "
                        + ahead.nodes().stream().map(Node::name).collect(joining(", ")) + " is reserved" + when);
    }

    private long harmlessNodes(Reservation ahead, Line line, List<Node> nodes) {
        return nodes.stream()
                .filter(node -> prospects
                        .grantNow(line, node)
                        .flatMap(grant -> prospects.grantBehind(ahead, line, node, grant))
                        .isPresent())
                .count();
    }

    private boolean isAhead(Ticket first, Ticket second) {
        return state.ranking().rank(first).compareTo(state.ranking().rank(second)) < 0;
    }

    private Optional<Reservation> findReservation() {
        QueueWalk walk = state.queue().walk(state.ranking());
        for (Line line = walk.best(); line != null; line = walk.best()) {
            if (prospects.isOnlyBusy(line)) {
                return Optional.of(prospects.reserve(line));
            }
            walk.skip();
        }
        return Optional.empty();
    }

    private long smallestGrant(Line line) {
        Stream<Node> templates = state.pools().all().stream()
                .flatMap(pool -> pool.templateFor(line).stream()
                        .flatMap(template ->
                                Collections.nCopies(
                                        Math.min(pool.maxWorkers(), line.shape().tasksAtOnce()), template)
                                        .stream()));
        return Prospects.leastGpuMillionths(
                line, Stream.concat(Misfit.capable(line, state.nodes().all()), templates));
    }

    private static String parents(List<Long> awaited) {
        String named =
                awaited.stream().limit(NAMED_PARENTS).map(String::valueOf).collect(joining(", "));
        String more = awaited.size() > NAMED_PARENTS ? " and " + count(awaited.size() - NAMED_PARENTS, "other") : "";
        return "waiting for " + (awaited.size() == 1 ? "job " : "jobs ") + named + more + " to end";
    }

    private static String backoff(Job job, TaskRecord next) {
        TaskRecord task = job.spec().getGang()
                ? Ranks.culprit(job.record(), job.requeuedTasks()).orElse(next)
                : next;
        AttemptRecord last = Tasks.lastAttempt(task);
        String which = job.spec().hasArray()
                ? " of task " + Ids.task(job.id(), task.getIndex())
                : job.spec().getGang() ? " of rank " + task.getIndex() : "";
        return "retry " + task.getRetriesUsed() + " of " + job.record().getMaxRetries() + " is due at "
                + Text.time(task.getRetryTime()) + "; attempt " + last.getNumber() + which + " "
                + Exits.describe(last.getExit(), last.getNode());
    }
}
