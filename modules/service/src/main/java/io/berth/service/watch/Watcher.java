package io.berth.service.watch;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.ChangeCursor;
import io.berth.api.bus.ChangeQuery;
import io.berth.api.bus.JobQuery;
import io.berth.api.v1.JobState;
import io.berth.api.v1.Node;
import io.berth.api.v1.WatchEvent;
import io.berth.api.v1.WatchRequest;
import io.berth.service.calls.Checks;
import io.berth.service.calls.Loop;
import io.berth.service.calls.Sink;
import io.vertx.core.Future;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One Watch call. It takes a cursor, sends the snapshot, and then sends whatever has changed since the cursor, so a change
 * during the snapshot comes again rather than not at all. It looks only when the client has taken the last event, so a
 * slow client costs one event of memory and misses nothing.
 */
public final class Watcher {
    private static final Pattern CURSOR = Pattern.compile("([0-9]{1,18})-([0-9]{1,18})");
    private static final int SNAPSHOT_PAGE = 500;

    private final ChangeFeed feed;
    private final WatchRequest request;
    private final Sink<WatchEvent> events;
    private final ChangeQuery.Builder changes;
    private final JobQuery.Builder snapshot;
    private boolean snapshotPending;
    private @Nullable Map<String, Node> sentNodes;

    /** The tick whose news has all been sent. */
    private ChangeFeed.Tick sent = new ChangeFeed.Tick(-1, -1, -1);

    private boolean interrupted;

    public Watcher(ChangeFeed feed, WatchRequest request, Sink<WatchEvent> events) {
        Checks.require(
                !(request.getWithoutJobs() && request.getWithoutNodes()),
                "with neither jobs nor nodes there is nothing to watch.");
        Checks.label(request.getUser(), "user");
        this.feed = feed;
        this.request = request;
        this.events = events;
        this.changes = ChangeQuery.newBuilder().setUser(request.getUser()).setIdsOnly(request.getIdsOnly());
        this.snapshot = JobQuery.newBuilder()
                .addStates(JobState.QUEUED)
                .addStates(JobState.RUNNING)
                .setUser(request.getUser())
                .setLimit(SNAPSHOT_PAGE);
        this.snapshotPending = !request.getWithoutJobs()
                && !request.getChangesOnly()
                && request.getResume().isEmpty();
        if (!request.getResume().isEmpty()) {
            Matcher cursor = CURSOR.matcher(request.getResume());
            Checks.require(cursor.matches(), "resume must be the `cursor` of an event that was received.");
            changes.getFromBuilder()
                    .setBatch(Long.parseLong(cursor.group(1)))
                    .setAfterJob(Long.parseLong(cursor.group(2)));
        }
    }

    public Future<Void> run() {
        return feed.serve(() ->
                Loop.whileTrue(() -> feed.after(sent).compose(due -> step()).map(true)));
    }

    private Future<Void> step() {
        ChangeFeed.Tick tick = feed.tick();
        return look(tick)
                .compose(
                        event -> event.isPresent() ? events.write(event.get()) : Future.succeededFuture(),
                        failure -> sitOut(tick, failure));
    }

    private Future<Optional<WatchEvent>> look(ChangeFeed.Tick tick) {
        if (!request.getWithoutJobs() && !changes.hasFrom()) {
            return feed.changes(changes.build()).map(present -> {
                changes.setFrom(present.next());
                return Optional.empty();
            });
        }
        if (!request.getWithoutNodes() && sentNodes == null) {
            return feed.nodes()
                    .map(nodes -> Optional.of(withNodes(WatchEvent.newBuilder(), nodes)
                            .setSnapshot(true)
                            .build()));
        }
        if (snapshotPending) {
            return feed.liveJobs(snapshot.build(), request.getIdsOnly()).map(page -> {
                snapshot.setAfterId(page.next().getAfterJob());
                snapshotPending = page.more();
                return Optional.of(page.event().toBuilder().setSnapshot(true).build());
            });
        }
        return news(tick);
    }

    private Future<Optional<WatchEvent>> news(ChangeFeed.Tick tick) {
        // After a failure nothing is known to be current.
        boolean all = interrupted;
        Future<ChangeFeed.Page> jobs = !request.getWithoutJobs() && (all || tick.jobs() != sent.jobs())
                ? feed.changes(changes.build())
                : Future.succeededFuture(
                        new ChangeFeed.Page(WatchEvent.getDefaultInstance(), changes.getFrom(), false));
        Future<Map<String, Node>> nodes = sentNodes != null && (all || tick.nodes() != sent.nodes())
                ? feed.nodes()
                : Future.succeededFuture(sentNodes == null ? Map.of() : sentNodes);
        return Future.all(jobs, nodes).map(both -> {
            WatchEvent.Builder event = jobs.result().event().toBuilder();
            if (sentNodes != null) {
                withNodes(event, nodes.result());
            }
            boolean owed =
                    all || tick.beats() != sent.beats() || !event.getAllFields().isEmpty();
            interrupted = false;
            sent = jobs.result().more() ? new ChangeFeed.Tick(-1, tick.nodes(), tick.beats()) : tick;
            if (!request.getWithoutJobs()) {
                ChangeCursor next = jobs.result().next();
                changes.setFrom(next);
                event.setCursor(next.getBatch() + "-" + next.getAfterJob());
            }
            return owed ? Optional.of(event.build()) : Optional.empty();
        });
    }

    private WatchEvent.Builder withNodes(WatchEvent.Builder event, Map<String, Node> nodes) {
        Map<String, Node> before = sentNodes == null ? Map.of() : sentNodes;
        nodes.values().stream()
                .filter(node -> !Objects.equals(node, before.get(node.getName())))
                .forEach(event::addNodes);
        before.keySet().stream().filter(name -> !nodes.containsKey(name)).forEach(event::addRemovedNodes);
        sentNodes = nodes;
        return event;
    }

    /** An election is waited out, until the next tick each time. Anything else ends the call. */
    private Future<Void> sitOut(ChangeFeed.Tick tick, Throwable failure) {
        if (!(failure instanceof BerthException refusal) || refusal.code() != ErrorCode.UNAVAILABLE) {
            return Future.failedFuture(failure);
        }
        interrupted = true;
        return events.write(WatchEvent.newBuilder()
                        .setNotice(refusal.sentence())
                        .setSnapshot(isInSnapshot())
                        .build())
                .compose(written -> feed.after(tick));
    }

    private boolean isInSnapshot() {
        return snapshotPending
                || (!request.getWithoutJobs() && !changes.hasFrom())
                || (!request.getWithoutNodes() && sentNodes == null);
    }
}
