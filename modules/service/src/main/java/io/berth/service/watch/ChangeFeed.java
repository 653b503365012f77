package io.berth.service.watch;

import io.berth.api.bus.ChangeCursor;
import io.berth.api.bus.ChangeQuery;
import io.berth.api.bus.JobQuery;
import io.berth.api.v1.Node;
import io.berth.api.v1.WatchEvent;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells watchers when to look, and shares each look among all who want the same. It keeps nothing for any one of them,
 * and does nothing while there are none. It belongs to one verticle.
 */
public final class ChangeFeed {
    /** Changes that come within this time of each other cost one look. */
    private static final long GATHERING_MS = 50;

    /** Nodes change with no commit too, so they are looked at this often. */
    private static final long PULSE_MS = 1000;

    /** Announcements can be lost, and a client takes a long silence for a dead link. */
    private static final int PULSES_PER_BEAT = 4;

    public interface Source {
        Future<Page> changes(ChangeQuery query);

        Future<Page> liveJobs(JobQuery query, boolean idsOnly);

        Future<List<Node>> nodes();
    }

    /** {@code next} is a cursor, or among live jobs only an id. */
    public record Page(WatchEvent event, ChangeCursor next, boolean more) {}

    /** Each number rises: when jobs may have changed, when nodes may have, and when a sign of life is due. */
    record Tick(long jobs, long nodes, long beats) {}

    private final Vertx vertx;
    private final Source source;
    private final Map<ChangeQuery, Future<Page>> looks = new HashMap<>();
    private Promise<Void> nextTick = Promise.promise();
    private Tick tick = new Tick(0, 0, 0);
    private @Nullable Future<Map<String, Node>> nodesLook;
    private Map<String, Node> lastNodes = Map.of();
    private int watchers;
    private long pulseTimer;
    private int pulses;
    private boolean gathering;

    public ChangeFeed(Vertx vertx, Source source) {
        this.vertx = vertx;
        this.source = source;
    }

    /** Keeps the feed going for as long as the watcher runs. */
    Future<Void> serve(Supplier<Future<Void>> watcher) {
        if (watchers++ == 0) {
            pulseTimer = vertx.setPeriodic(PULSE_MS, fired -> pulse());
        }
        return watcher.get().andThen(done -> {
            if (--watchers == 0) {
                vertx.cancelTimer(pulseTimer);
            }
        });
    }

    public void onJobsChanged() {
        if (watchers > 0 && !gathering) {
            gathering = true;
            vertx.setTimer(GATHERING_MS, fired -> {
                gathering = false;
                advance(new Tick(tick.jobs() + 1, tick.nodes(), tick.beats()));
            });
        }
    }

    Tick tick() {
        return tick;
    }

    Future<Void> after(Tick seen) {
        return seen.equals(tick) ? nextTick.future() : Future.succeededFuture();
    }

    Future<Page> changes(ChangeQuery query) {
        // The present is never shared, or a watcher could begin before its own call did.
        return query.hasFrom() ? shared(query) : source.changes(query);
    }

    /** Not shared, since it must be read after the watcher's own cursor was. */
    Future<Page> liveJobs(JobQuery query, boolean idsOnly) {
        return finishing(source.liveJobs(query, idsOnly));
    }

    /** By name. A node that has not changed is the same object as before, so that comparing is cheap. */
    Future<Map<String, Node>> nodes() {
        if (nodesLook == null || nodesLook.isComplete()) {
            nodesLook = source.nodes().map(nodes -> {
                Map<String, Node> byName = new LinkedHashMap<>();
                for (Node node : nodes) {
                    Node before = lastNodes.getOrDefault(node.getName(), node);
                    byName.put(node.getName(), before.equals(node) ? before : node);
                }
                lastNodes = byName;
                return byName;
            });
        }
        return nodesLook;
    }

    private Future<Page> shared(ChangeQuery query) {
        Future<Page> begun = looks.get(query);
        if (begun != null) {
            return begun;
        }
        Future<Page> own = finishing(source.changes(query));
        if (!own.isComplete()) {
            looks.put(query, own);
        }
        return own;
    }

    /** Whoever is given this page must not go on to join a look that began earlier, and see a job go backwards. */
    private Future<Page> finishing(Future<Page> look) {
        return look.andThen(done -> looks.clear());
    }

    private void pulse() {
        int beat = ++pulses % PULSES_PER_BEAT == 0 ? 1 : 0;
        advance(new Tick(tick.jobs() + beat, tick.nodes() + 1, tick.beats() + beat));
    }

    private void advance(Tick next) {
        // A look that began before this tick may lack what the tick announces.
        looks.clear();
        tick = next;
        Promise<Void> due = nextTick;
        nextTick = Promise.promise();
        due.complete();
    }
}
