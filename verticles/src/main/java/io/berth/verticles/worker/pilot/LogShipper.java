package io.berth.verticles.worker.pilot;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.berth.api.Pilots;
import io.berth.api.bus.FromPilot;
import io.berth.api.bus.Launch;
import io.berth.api.bus.LogCopy;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptId;
import io.berth.cluster.bus.Bus;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * Copies the logs of a pilot's attempts to its bridge as they are written. Jobs tell nobody when they write, so the
 * files are looked at several times a second. It belongs to the pilot's context.
 */
final class LogShipper {
    private static final int AT_ONCE = 4;

    /** While connected. After that many in a row, an attempt's result no longer waits for its log. */
    private static final int TRIES = 10;

    private final BridgeLink bridge;
    private final Function<ReadLog, Future<LogRead>> reader;
    private final Map<AttemptId, Shipment> shipments = new LinkedHashMap<>();
    private final Deque<Shipment> due = new ArrayDeque<>();

    /** From launches, of which some are never obeyed, so the oldest are forgotten. */
    private final Cache<Long, String> ownerByJob =
            CacheBuilder.newBuilder().maximumSize(8L * Pilots.TASKS).build();

    private int underWay;

    private static final class Shipment {
        final ReadLog.Builder next;
        final Promise<Optional<String>> done = Promise.promise();
        boolean ended;

        /** Even an empty log is copied once, or it would be taken for one that has expired. */
        boolean begun;

        /** It is due, or under way. */
        boolean taken;

        int failures;

        Shipment(ReadLog.Builder next) {
            this.next = next;
        }
    }

    LogShipper(BridgeLink bridge, Function<ReadLog, Future<LogRead>> reader) {
        this.bridge = bridge;
        this.reader = reader;
    }

    void onLaunch(Launch launch) {
        ownerByJob.put(launch.getId().getJob(), launch.getOwner());
    }

    void follow(AttemptId id) {
        shipment(id);
    }

    /** For an attempt that has ended. Gives nothing once all is on the node's disk, or else why it is not. */
    Future<Optional<String>> finish(AttemptId id) {
        Shipment shipment = shipment(id);
        shipment.ended = true;
        enqueue(shipment);
        pump();
        return shipment.done.future();
    }

    void onTick() {
        shipments.values().forEach(this::enqueue);
        pump();
    }

    /** A result is worth more than the rest of its log. */
    void giveUpOnEnded() {
        List.copyOf(shipments.values()).stream()
                .filter(shipment -> shipment.ended)
                .forEach(shipment -> settle(shipment, Optional.of("its pilot had to leave")));
    }

    private Shipment shipment(AttemptId id) {
        String owner = Objects.requireNonNullElse(ownerByJob.getIfPresent(id.getJob()), "");
        return shipments.computeIfAbsent(
                id, any -> new Shipment(ReadLog.newBuilder().setId(id).setOwner(owner)));
    }

    private void enqueue(Shipment shipment) {
        if (!shipment.taken && !shipment.done.future().isComplete()) {
            shipment.taken = true;
            due.add(shipment);
        }
    }

    private void pump() {
        while (bridge.isJoined() && underWay < AT_ONCE && !due.isEmpty()) {
            Shipment shipment = due.remove();
            boolean ended = shipment.ended;
            underWay++;
            reader.apply(shipment.next.build())
                    .compose(log -> send(shipment, log, ended))
                    .onComplete(caughtUp -> {
                        underWay--;
                        shipment.taken = false;
                        if (caughtUp.failed()) {
                            onFailed(shipment, caughtUp.cause());
                        } else if (caughtUp.result() && ended) {
                            settle(shipment, Optional.empty());
                        } else if (!caughtUp.result() || shipment.ended) {
                            enqueue(shipment);
                        }
                        pump();
                    });
        }
    }

    /** Gives whether the bridge now has all that there was. */
    private Future<Boolean> send(Shipment shipment, LogRead log, boolean ended) {
        ReadLog.Builder next = shipment.next;
        LogRead.Piece stdout = log.getStdout();
        LogRead.Piece stderr = log.getStderr();
        if (shipment.begun
                && !ended
                && stdout.getSize() == next.getStdoutOffset()
                && stderr.getSize() == next.getStderrOffset()) {
            return Future.succeededFuture(true);
        }
        LogCopy.Builder copy = LogCopy.newBuilder()
                .setId(next.getId())
                .setStdout(stdout)
                .setStderr(stderr)
                .setLast(ended && reachesEnd(stdout) && reachesEnd(stderr));
        return bridge.call(FromPilot.newBuilder().setLog(copy)).map(answer -> {
            shipment.failures = 0;
            shipment.begun = true;
            next.setStdoutOffset(answer.getCopied().getStdoutOffset())
                    .setStderrOffset(answer.getCopied().getStderrOffset());
            return next.getStdoutOffset() >= stdout.getSize()
                    && next.getStderrOffset() >= stderr.getSize()
                    && ended == copy.getLast();
        });
    }

    private void onFailed(Shipment shipment, Throwable failure) {
        if (bridge.isJoined() && ++shipment.failures >= TRIES && shipment.ended) {
            settle(shipment, Optional.of(Bus.refusal(failure).sentence()));
        }
    }

    private void settle(Shipment shipment, Optional<String> failure) {
        shipments.remove(shipment.next.getId());
        shipment.done.tryComplete(failure);
    }

    private static boolean reachesEnd(LogRead.Piece piece) {
        return piece.getOffset() + piece.getData().size() >= piece.getSize();
    }
}
