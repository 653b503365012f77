package io.berth.verticles.worker;

import io.berth.api.Exits;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Enforcement;
import io.berth.batch.Bookings;
import io.berth.runner.Supervisor;
import io.berth.runner.wire.HereAnswer;
import io.berth.runner.wire.ProcessSpec;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds each launch back until a batch system has granted its cores, and gives them back when the attempt ends. To
 * the worker, an attempt that is held back runs, so its GPUs stay its own. It belongs to the worker's context.
 */
final class ShadowedSupervisor implements Supervisor {
    private final Supervisor supervisor;
    private final Bookings bookings;
    private final Function<ProcessSpec, Optional<String>> accounts;
    private final Duration rest;
    private final Executor context;
    private final Clock clock;
    private final Map<AttemptId, Held> held = new LinkedHashMap<>();

    /** Passed on and not yet heard of. The link may lose one, and its cores would be booked for nothing. */
    private final Map<AttemptId, ProcessSpec> unconfirmed = new LinkedHashMap<>();

    private final Map<AttemptId, AttemptStatus> refused = new LinkedHashMap<>();
    private Consumer<AttemptStatus> onRefusal = status -> {};

    /** @param settled completes once the launch has been passed on, stopped or refused */
    private record Held(ProcessSpec spec, CompletableFuture<Void> settled) {}

    /**
     * @param accounts gives the one that would run an attempt, or nothing if the supervisor will refuse it anyway
     * @param rest how long a job that got no cores leaves the node to others
     */
    ShadowedSupervisor(
            Supervisor supervisor,
            Bookings bookings,
            Function<ProcessSpec, Optional<String>> accounts,
            Duration rest,
            Executor context,
            Clock clock) {
        this.supervisor = supervisor;
        this.bookings = bookings;
        this.accounts = accounts;
        this.rest = rest;
        this.context = context;
        this.clock = clock;
    }

    /** What the supervisor says must reach the worker through the result. */
    Listener before(Listener worker) {
        onRefusal = worker::onStatus;
        return new Events(worker);
    }

    @Override
    public void launch(ProcessSpec spec) {
        AttemptId id = spec.getId();
        int cpus = (spec.getGrant().getCpuMillis() + 999) / 1000;
        Optional<String> account = accounts.apply(spec);
        if (cpus == 0 || account.isEmpty()) {
            supervisor.launch(spec);
        } else if (held.putIfAbsent(id, new Held(spec, new CompletableFuture<>())) == null) {
            bookings.book(new Bookings.Need(id, account.get(), cpus, Duration.ofMillis(spec.getWalltimeMs())))
                    .whenCompleteAsync((booked, failure) -> onAnswer(id, failure), context);
        }
    }

    /** The supervisor answers for one that was held back, as for any that it does not know. */
    @Override
    public void stop(AttemptId id, StopCause cause) {
        Held waiting = held.remove(id);
        unconfirmed.remove(id);
        supervisor.stop(id, cause);
        if (waiting != null) {
            bookings.release(id);
            waiting.settled().complete(null);
        }
    }

    @Override
    public void setWalltime(AttemptId id, long walltimeMs) {
        held.computeIfPresent(
                id,
                (same, waiting) -> new Held(
                        waiting.spec().toBuilder().setWalltimeMs(walltimeMs).build(), waiting.settled()));
        supervisor.setWalltime(id, walltimeMs);
    }

    @Override
    public CompletionStage<HereAnswer> claim(AttemptId id) {
        Held waiting = held.get(id);
        if (waiting != null) {
            return waiting.settled().thenCompose(settled -> claim(id));
        }
        AttemptStatus refusal = refused.get(id);
        return refusal == null
                ? supervisor.claim(id)
                : CompletableFuture.completedStage(HereAnswer.newBuilder()
                        .setRefusal("did not start: " + refusal.getExit().getDetail())
                        .build());
    }

    @Override
    public CompletionStage<HereAnswer> finish(AttemptId id, Exit exit) {
        return supervisor.finish(id, exit);
    }

    @Override
    public void forget(AttemptId id) {
        if (refused.remove(id) == null) {
            supervisor.forget(id);
        }
    }

    @Override
    public void close() {
        held.keySet().forEach(bookings::release);
        held.clear();
        supervisor.close();
        bookings.close();
    }

    private void onAnswer(AttemptId id, @Nullable Throwable failure) {
        Held waiting = held.remove(id);
        if (waiting == null) {
            return;
        }
        if (failure == null) {
            unconfirmed.put(id, waiting.spec());
            supervisor.launch(waiting.spec());
        } else {
            refuse(id, String.valueOf(failure.getMessage()));
        }
        waiting.settled().complete(null);
    }

    /** As unsuitable, since the cause may be this owner or this size, and the node is well for other jobs. */
    private void refuse(AttemptId id, String why) {
        AttemptStatus status = AttemptStatus.newBuilder()
                .setId(id)
                .setExit(Exits.withoutStatus(Exit.Kind.NOT_STARTED, why).toBuilder()
                        .setUnsuitable(true)
                        .setUnsuitableMs(rest.toMillis()))
                .setEndTime(clock.millis())
                .build();
        refused.put(id, status);
        onRefusal.accept(status);
    }

    private final class Events implements Listener {
        private final Listener worker;

        Events(Listener worker) {
            this.worker = worker;
        }

        @Override
        public void onConnected(List<AttemptStatus> known) {
            known.forEach(status -> unconfirmed.remove(status.getId()));
            List<AttemptStatus> all = new ArrayList<>(known);
            Stream.concat(unconfirmed.values().stream(), held.values().stream().map(Held::spec))
                    .forEach(spec -> all.add(AttemptStatus.newBuilder()
                            .setId(spec.getId())
                            .setGrant(spec.getGrant())
                            .build()));
            all.addAll(refused.values());
            bookings.keepOnly(all.stream()
                    .filter(status -> !status.hasExit())
                    .map(AttemptStatus::getId)
                    .collect(Collectors.toSet()));
            unconfirmed.values().forEach(supervisor::launch);
            worker.onConnected(all);
        }

        @Override
        public void onStatus(AttemptStatus status) {
            unconfirmed.remove(status.getId());
            if (status.hasExit()) {
                bookings.release(status.getId());
            }
            worker.onStatus(status);
        }

        @Override
        public void onDisconnected(String why) {
            worker.onDisconnected(why);
        }

        @Override
        public void onEnforcement(Enforcement enforcement) {
            worker.onEnforcement(enforcement);
        }
    }
}
