package io.berth.scheduling;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import io.berth.api.Ids;
import io.berth.api.bus.PoolDemand;
import io.berth.api.records.Grant;
import io.berth.api.v1.NodeState;
import io.berth.api.v1.Pilot;
import io.berth.api.v1.PoolState;
import io.berth.scheduling.fairshare.Caps;
import io.berth.scheduling.fairshare.UsageAccount;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Holding;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.NodeLedger;
import io.berth.scheduling.pools.KnownPool;
import io.berth.scheduling.queue.Line;
import io.berth.scheduling.queue.QueueWalk;
import io.berth.scheduling.queue.Shape;
import io.berth.scheduling.queue.Ticket;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out how many pilots one pool should add, by packing the waiting tasks, in queue order, into the pilots that are
 * on their way and then into new ones. Every pool takes part, so that two do not both answer one job. Use it once.
 */
final class PilotDemand {
    /** In tasks times pilots. What is further back in the queue gets its turn when these have started. */
    private static final int EFFORT = 50_000;

    /** A pilot that has no work yet. What it will be is assumed when the first task is put on it. */
    private static final class Vacancy {
        final KnownPool pool;
        /** Empty if it has yet to be asked for. */
        final String name;

        final Set<Shape> shapes = new HashSet<>();

        @Nullable
        Node template;

        @Nullable
        NodeLedger ledger;

        Vacancy(KnownPool pool, String name) {
            this.pool = pool;
            this.name = name;
        }
    }

    private record Booking(Vacancy vacancy, Node template, Grant grant) {}

    private final ClusterState state;
    private final KnownPool asking;
    private final List<Vacancy> vacancies = new ArrayList<>();
    private final Map<KnownPool, Integer> room = new LinkedHashMap<>();
    private final Set<String> counted = new HashSet<>();
    private final Multiset<String> tasksByUser = HashMultiset.create();
    private final Map<String, Long> millionthsByUser = new HashMap<>();
    private int effort;

    /** The vacancies before it have no room for the line that is being packed. */
    private int firstOpen;

    PilotDemand(ClusterState state, KnownPool asking) {
        this.state = state;
        this.asking = asking;
    }

    PoolDemand.Builder find() {
        state.pools().all().forEach(this::takeStock);
        QueueWalk walk = state.queue().walk(state.ranking());
        for (Line line = walk.best();
                line != null && effort < EFFORT && !state.nodes().areClosed();
                line = walk.best()) {
            pack(line);
            walk.skip();
        }
        PoolDemand.Builder demand = PoolDemand.newBuilder();
        for (Vacancy vacancy : vacancies) {
            if (vacancy.pool == asking && vacancy.name.isEmpty()) {
                demand.setPilots(demand.getPilots() + 1);
            } else if (vacancy.pool == asking
                    && vacancy.ledger == null
                    && effort < EFFORT
                    && state.nodes().find(vacancy.name) == null) {
                demand.addSpare(vacancy.name);
            }
            if (vacancy.pool == asking && !vacancy.name.isEmpty()) {
                asking.futilePilots().expect(vacancy.name, vacancy.shapes);
            }
        }
        return demand;
    }

    /** Another pool is left out if it is ailing, or has kept a pilot waiting for prefer_wait. */
    private void takeStock(KnownPool pool) {
        List<Pilot> unused = pool.pilots().stream().filter(this::isUnused).toList();
        long patienceMs = state.policy().preferWait().toMillis();
        boolean slow = unused.stream()
                .anyMatch(pilot -> pilot.getStage() != Pilot.Stage.JOINED
                        && state.listenedMs() - pool.firstListedTime(pilot) > patienceMs);
        if (pool == asking || (pool.state() == PoolState.ACTIVE && !slow)) {
            unused.forEach(pilot -> {
                vacancies.add(new Vacancy(pool, pilot.getName()));
                counted.add(pilot.getName());
            });
            room.put(pool, pool.room());
        }
    }

    /** If a pilot has joined and taken nothing, the next of its kind would do no better. */
    private boolean isUnused(Pilot pilot) {
        Node node = state.nodes().find(pilot.getName());
        return node == null
                || (!node.wasEverUsed()
                        && node.state() != NodeState.DRAINING
                        && !node.isSilent()
                        && node.ledger().offer().getPilot().getInterchangeable());
    }

    private void pack(Line line) {
        effort += room.size();
        firstOpen = 0;
        Map<KnownPool, Node> templates = templatesFor(line);
        if (templates.isEmpty()) {
            return;
        }
        for (Ticket ticket : line.tickets()) {
            Job job = state.liveJob(ticket.job());
            Map<KnownPool, Node> willing = willingToTake(job, templates);
            if (++effort >= EFFORT) {
                return;
            }
            for (int start = willing.isEmpty() ? 0 : job.startsAllowed(); start > 0; start--) {
                if (effort >= EFFORT || !book(line, willing)) {
                    return;
                }
            }
        }
    }

    /** Pilots that lack the job's directory are for when no other node might have it. */
    private Map<KnownPool, Node> willingToTake(Job job, Map<KnownPool, Node> templates) {
        Map<KnownPool, Node> others =
                Maps.filterValues(templates, template -> !job.exclusions().lacksDirectory(template));
        if (others.size() == templates.size()) {
            return templates;
        }
        effort += state.nodes().all().size();
        return FreshDirectories.areTheLastResort(job, state.nodes()) ? templates : others;
    }

    /** Those that the job prefers first, and then the smallest. */
    private Map<KnownPool, Node> templatesFor(Line line) {
        Map<KnownPool, Node> templates = new LinkedHashMap<>();
        room.keySet().stream()
                .flatMap(pool -> pool.templateFor(line).map(template -> Map.entry(pool, template)).stream())
                .sorted(Map.Entry.comparingByValue(Comparator.<Node, Boolean>comparing(
                                template -> !line.prefers(template))
                        .thenComparingInt(template -> template.ledger().gpus().size())
                        .thenComparingLong(template -> template.ledger().freeCpuMillis())))
                .forEach(entry -> templates.put(entry.getKey(), entry.getValue()));
        return templates;
    }

    /** One task, or all the ranks of a gang that the present nodes have no room for. Returns false if they cannot be. */
    private boolean book(Line line, Map<KnownPool, Node> templates) {
        int tasks = line.shape().tasksAtOnce();
        int needed = tasks - (tasks > 1 ? Math.min(tasks - 1, nodesWithRoom(line)) : 0);
        List<Booking> bookings = new ArrayList<>();
        for (int i = firstOpen; i < vacancies.size() && bookings.size() < needed; i++) {
            Vacancy vacancy = vacancies.get(i);
            Node template = templates.get(vacancy.pool);
            if (template != null) {
                Optional<Booking> booking = tryOn(line, vacancy, template);
                booking.ifPresent(bookings::add);
                if (booking.isEmpty() && i == firstOpen) {
                    firstOpen++;
                }
            }
        }
        int known = bookings.size();
        templates.forEach((pool, template) -> {
            int places = pool.futilePilots().deter(line.shape()) ? 0 : room.getOrDefault(pool, 0);
            for (int left = places; left > 0 && bookings.size() < needed; left--) {
                tryOn(line, new Vacancy(pool, ""), template).ifPresent(bookings::add);
            }
        });
        if (bookings.size() < needed || !takeFromCaps(line, bookings.get(0).grant())) {
            return false;
        }
        for (Booking added : bookings.subList(known, needed)) {
            vacancies.add(added.vacancy());
            room.merge(added.vacancy().pool, -1, Integer::sum);
        }
        bookings.forEach(this::reserve);
        bookings.forEach(booking -> booking.vacancy().shapes.add(line.shape()));
        return true;
    }

    private Optional<Booking> tryOn(Line line, Vacancy vacancy, Node suitable) {
        effort++;
        Node template = requireNonNullElse(vacancy.template, suitable);
        return Fit.find(line.shape().needs(), requireNonNullElse(vacancy.ledger, template.ledger()))
                .filter(grant -> line.accepts(template))
                .map(grant -> new Booking(vacancy, template, grant));
    }

    private void reserve(Booking booking) {
        Vacancy vacancy = booking.vacancy();
        NodeLedger ledger = vacancy.ledger == null ? booking.template().ledger().copy() : vacancy.ledger;
        ledger.reserve(new Holding(Ids.attempt(0, 0, ledger.holdings().size()), booking.grant(), Holding.NO_END));
        vacancy.template = booking.template();
        vacancy.ledger = ledger;
    }

    private int nodesWithRoom(Line line) {
        effort += state.nodes().all().size();
        Prospects prospects = new Prospects(state);
        return (int) state.nodes().all().stream()
                .filter(node -> !counted.contains(node.name())
                        && prospects.grantNow(line, node).isPresent())
                .count();
    }

    private boolean takeFromCaps(Line line, Grant grant) {
        String user = line.user();
        int tasks = line.shape().tasksAtOnce();
        long millionths = tasks * Holding.gpuMillionths(grant);
        Caps caps = state.accounts().capsOf(user);
        UsageAccount account = state.accounts().of(user);
        boolean allowed = caps.allow(account, tasksByUser.count(user) + tasks, 0)
                && (millionths == 0 || caps.allow(account, 1, millionthsByUser.getOrDefault(user, 0L) + millionths));
        if (allowed) {
            tasksByUser.add(user, tasks);
            millionthsByUser.merge(user, millionths, Long::sum);
        }
        return allowed;
    }
}
