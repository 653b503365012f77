package io.berth.scheduling;

import static java.util.stream.Collectors.joining;

import io.berth.api.Ids;
import io.berth.api.Text;
import io.berth.api.Timestamps;
import io.berth.api.records.JobRecord;
import io.berth.api.records.Resources;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.Explanation.Verdict;
import io.berth.api.v1.JobState;
import io.berth.config.Durations;
import io.berth.scheduling.explain.Misfit;
import io.berth.scheduling.explain.Obstacle;
import io.berth.scheduling.explain.Shortfalls;
import io.berth.scheduling.jobs.ListedCommands;
import io.berth.scheduling.placement.Holding;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.pools.PoolWords;
import io.berth.scheduling.queue.Line;
import io.berth.scheduling.queue.Ranking;
import io.berth.scheduling.queue.Ticket;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Says why jobs wait. Worked out on demand, so it is never stale; it describes one moment, so do not keep it. */
final class Explainer {
    private static final int SHOWN_NODES = 5;
    private static final int SHOWN_HOLDERS = 8;

    private final ClusterState state;
    private final Prospects prospects;
    private final Reach reach;
    private final QueueObstacles obstacles;
    private final Map<Line, Obstacle> obstacleByLine = new HashMap<>();

    Explainer(ClusterState state) {
        this.state = state;
        this.prospects = new Prospects(state);
        this.reach = new Reach(state);
        this.obstacles = new QueueObstacles(state, prospects);
    }

    Optional<String> warning(Job job, String subject) {
        if (job.record().getState() == JobState.FAILED) {
            return Optional.of(subject + " failed at once: " + job.record().getReason() + ".");
        }
        return reach.never(lineOf(job))
                .map(why -> subject + " " + why + ". It will wait until that changes" + patience(job) + ".");
    }

    private String patience(Job job) {
        Duration timeout = state.policy().gangTimeout();
        return job.spec().getGang()
                        && !timeout.isZero()
                        && state.gangDeadlines().lacksNodes(job)
                ? ", and fail after " + Durations.format(timeout)
                : "";
    }

    String reason(Job job) {
        return obstacle(job).sentence();
    }

    Explanation dryRun(JobRecord.Builder record, Dependencies.Outlook outlook) {
        if (outlook.doom().isPresent()) {
            return Explanation.newBuilder()
                    .setVerdict(Verdict.DEPENDENCY)
                    .setReason("would fail at once: " + outlook.doom().get())
                    .build();
        }
        Job job = new Job(record.addAllAwaited(outlook.awaited()).build(), ListedCommands.NONE);
        PoolPreferences.update(job, state);
        Explanation explanation = explain(job);
        return explanation.getVerdict() == Verdict.NOT_WAITING
                ? explanation.toBuilder().setReason("would start at once").build()
                : explanation;
    }

    Explanation explain(Job job) {
        Obstacle obstacle = obstacle(job);
        Line line = lineOf(job);
        Explanation.Builder explanation = Explanation.newBuilder()
                .setVerdict(obstacle.verdict())
                .setReason(obstacle.sentence())
                .addAllDetails(
                        Misfit.clauses(line.shape().requirement(), state.nodes().all()));
        job.exclusions().reasons().stream().limit(SHOWN_NODES).forEach(why -> explanation.addDetails("it " + why));
        if (!patience(job).isEmpty()) {
            explanation.addDetails("it fails once it has lacked nodes for "
                    + Durations.format(state.policy().gangTimeout()) + " (gang_timeout)");
        }
        switch (obstacle.verdict()) {
            case BUSY -> {
                describeNodes(line, explanation);
                reach.awaitedPools(line).stream()
                        .skip(1)
                        .forEach(pool -> explanation.addDetails("it could also have " + PoolWords.awaited(pool, line)));
                reach.awaitedPools(line)
                        .forEach(pool -> PoolWords.failure(pool, state.now()).ifPresent(explanation::addDetails));
                describePlace(job, line, explanation);
            }
            case HELD, DEPENDENCY, DELAYED ->
                reach.never(line).ifPresent(why -> explanation.addDetails("besides, it " + why));
            default -> {}
        }
        return explanation.build();
    }

    private Obstacle obstacle(Job job) {
        return new JobObstacles(state).of(job).orElseGet(() -> inQueue(job));
    }

    private Obstacle inQueue(Job job) {
        Obstacle obstacle = obstacleByLine.computeIfAbsent(lineOf(job), obstacles::of);
        return job.insists && obstacle.verdict() == Verdict.BUSY
                ? new Obstacle(
                        Verdict.BUSY,
                        obstacle.sentence() + "; it prefers a pool, and takes no other node until "
                                + Text.time(PoolPreferences.endOfWait(job, state)))
                : obstacle;
    }

    private Line lineOf(Job job) {
        return job.ticket != null ? state.queue().lineOf(job.ticket) : new Line(job.newTicket());
    }

    private void describeNodes(Line line, Explanation.Builder explanation) {
        Resources needs = line.shape().needs();
        List<Node> nodes = obstacles.nearestFirst(line);
        for (Node node : nodes.subList(0, Math.min(nodes.size(), SHOWN_NODES))) {
            List<String> shortfalls = Shortfalls.of(needs, node.ledger());
            explanation.addDetails(
                    shortfalls.isEmpty()
                            ? node.name() + " has room"
                            : node.name() + " cannot give " + String.join(" and ", shortfalls));
            List<Holding> holders = node.ledger()
                    .holdingsById()
                    .filter(held -> Shortfalls.isInTheWay(held.grant(), needs, node.ledger()))
                    .toList();
            holders.stream().limit(SHOWN_HOLDERS).forEach(held -> explanation.addDetails(describe(held, node)));
            if (holders.size() > SHOWN_HOLDERS) {
                explanation.addDetails(Text.count(holders.size() - SHOWN_HOLDERS, "more task") + " on " + node.name());
            }
        }
        Misfit.capable(line, state.nodes().all())
                .filter(node -> !node.isOpenTo(needs))
                .limit(SHOWN_NODES)
                .forEach(node -> explanation.addDetails(node.name() + " takes no such work: " + node.trouble()));
    }

    private String describe(Holding held, Node node) {
        Job holder = state.job(held.attempt().getJob());
        String id = holder != null && holder.spec().hasArray()
                ? Ids.task(holder.id(), held.attempt().getIndex())
                : Long.toString(held.attempt().getJob());
        return "job " + id + (holder == null ? "" : " of " + holder.record().getUser()) + " holds "
                + Shortfalls.describe(held.grant()) + " on " + node.name()
                + (held.endTime() == Holding.NO_END
                        ? ", with no walltime"
                        : " until " + Text.time(held.endTime()) + " at the latest");
    }

    private void describePlace(Job job, Line line, Explanation.Builder explanation) {
        Ranking ranking = state.ranking();
        Ticket ticket = job.newTicket();
        Ranking.Ranked own = ranking.rank(ticket);
        List<Ticket> ahead = state.queue()
                .tickets()
                .map(ranking::rank)
                .filter(other -> other.compareTo(own) < 0)
                .sorted()
                .map(Ranking.Ranked::ticket)
                .toList();
        explanation
                .setQueuePosition(ahead.size() + 1)
                .setQueueLength((int) state.queue().tickets().count() + (job.ticket == null ? 1 : 0))
                .addDetails(String.format(
                        Locale.ROOT,
                        "its rank is %.1f: priority %d, plus %.1f for %s's recent usage, less %.1f for its age",
                        own.rank(),
                        ticket.priority(),
                        ranking.penalty(ticket),
                        ticket.user(),
                        ranking.agePoints(ticket)));
        obstacles
                .reservationOf(ticket, line)
                .ifPresent(reservation -> explanation.addDetails("it holds the reservation on "
                        + reservation.nodes().stream().map(Node::name).collect(joining(", "))
                        + ", where no later job may delay it"));
        new Forecast(state, prospects)
                .startOf(line, ahead)
                .ifPresent(time -> explanation.setEstimatedStart(Timestamps.ofMillis(time)));
    }
}
