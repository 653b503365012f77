package io.berth.store;

import static io.berth.store.Ledger.check;
import static java.util.Comparator.comparingLong;

import com.google.common.collect.Multiset;
import io.berth.api.BerthException;
import io.berth.api.bus.Batch;
import io.berth.api.bus.DiskReply;
import io.berth.api.bus.DiskReply.Refusal;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.DiskState;
import io.berth.api.bus.DiskState.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One seeded life of a cluster of real proposers and disks: it grows from one master, lives through faults with every
 * master trying to lead, and heals. Time is counted in ticks.
 */
final class Simulation implements AutoCloseable {
    /** Stands between the network and every disk. */
    interface Tampering {
        Tampering NONE = (request, disk) -> disk.handle(request);

        DiskReply deliver(DiskRequest request, MemoryDisk disk);
    }

    private static final int TIMEOUT = 20;
    private static final int ALONE_TICKS = 30;
    private static final int FAULTY_TICKS = 1500;
    private static final int HEALING_TICKS = 2000;
    private static final int LATEST_DELIVERY = 6 * TIMEOUT;

    private record Event(long time, long order, Runnable action) {}

    private final DatabaseFile nameInErrors;
    private final int size;
    private final Tampering tampering;
    private final Multiset<String> tally;
    private final Random random;
    private final Ledger ledger;
    private final Queue<Event> events =
            new PriorityQueue<>(comparingLong(Event::time).thenComparingLong(Event::order));
    private final List<Master> masters = new ArrayList<>();
    private final boolean[][] cut;
    private final double lossRate;
    private final double ambition;

    private long now;
    private long scheduled;
    private int configured = 1;
    private boolean faulty;
    private boolean submitting = true;

    Simulation(DatabaseFile nameInErrors, int size, long seed, Tampering tampering, Multiset<String> tally) {
        this.nameInErrors = nameInErrors;
        this.size = size;
        this.tampering = tampering;
        this.tally = tally;
        // Neighbouring seeds would otherwise begin with nearly the same numbers.
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
        this.ledger = new Ledger(random);
        this.cut = new boolean[size][size];
        this.lossRate = 0.15 * Math.pow(random.nextDouble(), 2);
        this.ambition = 0.05 + 0.3 * random.nextDouble();
    }

    /** Throws a {@link Ledger.Violation} at the first broken promise. Returns whether all disks ended equal and voting. */
    boolean run() {
        masters.add(new Master(0, true));
        if (random.nextBoolean()) {
            masters.get(0).start();
            runFor(ALONE_TICKS);
            masters.get(0).crash();
        }
        configured = size;
        faulty = true;
        for (int number = 1; number < size; number++) {
            masters.add(new Master(number, false));
        }
        masters.forEach(master -> after(random.nextInt(60), master::start));
        after(10, this::strike);
        runFor(FAULTY_TICKS);
        return heal();
    }

    @Override
    public void close() {
        masters.forEach(master -> master.disk.close());
    }

    private boolean heal() {
        faulty = false;
        runFor(TIMEOUT);
        submitting = false;
        for (int waited = 0; waited < HEALING_TICKS; waited += TIMEOUT) {
            runFor(TIMEOUT);
            if (someoneLeads() && hasConverged()) {
                return true;
            }
        }
        return false;
    }

    private boolean someoneLeads() {
        return masters.stream().anyMatch(master -> master.tip != null);
    }

    private boolean hasConverged() {
        List<String> rows = Records.dump(masters.get(0).disk.sql());
        return masters.stream()
                .map(master -> master.disk)
                .allMatch(disk -> disk.state().getRole() == Role.VOTER
                        && disk.state().getPendingEpoch() == 0
                        && ledger.isNewest(ledger.inspect(disk.sql()))
                        && Records.dump(disk.sql()).equals(rows)
                        && disk.sql()
                                .transaction(() -> disk.sql().numbers("SELECT batch FROM tombstones"))
                                .isEmpty());
    }

    private void strike() {
        if (!faulty) {
            return;
        }
        Master victim = masters.get(random.nextInt(size));
        int other = random.nextInt(size);
        switch (random.nextInt(6)) {
            case 0 -> victim.crashFor(random.nextInt(2 * TIMEOUT));
            case 1 -> cutFor(victim.number, other, random.nextInt(5 * TIMEOUT));
            case 2, 3, 4 -> isolate(victim);
            default -> wipeIfBearable(victim);
        }
        after(1 + random.nextInt(3 * TIMEOUT), this::strike);
    }

    private void isolate(Master victim) {
        int ticks = random.nextInt(4 * TIMEOUT);
        for (Master other : masters) {
            cutFor(victim.number, other.number, ticks);
            cutFor(other.number, victim.number, ticks);
        }
    }

    private void cutFor(int from, int to, int ticks) {
        cut[from][to] = from != to;
        after(ticks, () -> cut[from][to] = false);
    }

    /** No protocol survives the loss of a majority. */
    private void wipeIfBearable(Master victim) {
        long otherVoters = masters.stream()
                .filter(master -> !master.equals(victim) && master.disk.state().getRole() == Role.VOTER)
                .count();
        if (victim.disk.state().getCluster().isEmpty() || otherVoters > size / 2) {
            tally.add(victim.disk.state().getRole() == Role.VOTER ? "voters wiped" : "blank disks wiped");
            victim.crashFor(random.nextInt(TIMEOUT));
            victim.disk.close();
            victim.disk = new MemoryDisk(
                    nameInErrors, size, victim.number == 0 && otherVoters == size - 1 && random.nextBoolean());
        }
    }

    private void runFor(int ticks) {
        long end = now + ticks;
        while (!events.isEmpty() && events.element().time() <= end) {
            Event event = events.remove();
            now = event.time();
            event.action().run();
        }
        now = end;
    }

    private void after(int ticks, Runnable action) {
        events.add(new Event(now + ticks, scheduled++, action));
    }

    /** Runs the action once, never or twice, and perhaps long after later ones. */
    private void transmit(int from, int to, Runnable action) {
        double risk = !faulty ? 0 : from == to ? lossRate / 10 : lossRate;
        if (!(faulty && cut[from][to]) && random.nextDouble() >= risk / 2) {
            after(
                    random.nextDouble() < risk / 2
                            ? random.nextInt(LATEST_DELIVERY)
                            : random.nextInt(from == to ? 2 : 3),
                    action);
            if (random.nextDouble() < risk) {
                after(random.nextInt(LATEST_DELIVERY), action);
            }
        }
    }

    private final class Master {
        final int number;
        MemoryDisk disk;

        @Nullable
        Proposer proposer;

        /** Counts crashes, so that nothing from before one wakes the process after it. */
        int life;

        long epoch;
        Ledger.@Nullable Entry tip;
        boolean waiting;

        Master(int number, boolean founder) {
            this.number = number;
            this.disk = new MemoryDisk(nameInErrors, configured, founder);
        }

        void start() {
            if (proposer == null) {
                disk.restart(configured, random.nextBoolean());
                proposer = new Proposer(configured, number, this::call);
                act(proposer);
            }
        }

        void crash() {
            tally.add("crashes");
            life++;
            proposer = null;
            tip = null;
            waiting = false;
        }

        void crashFor(int ticks) {
            crash();
            after(ticks, this::start);
        }

        private void act(Proposer running) {
            if (tip != null && random.nextInt(3) == 0) {
                running.tend();
            }
            if (tip != null && random.nextInt(8) == 0) {
                confirm(running);
            }
            if (!waiting && (tip == null ? mayLead() : running.wantsNewEpoch())) {
                takeOver(running);
            } else if (!waiting && tip != null && submitting) {
                commit(running, tip);
            }
            after(1 + random.nextInt(6), inThisLife(() -> act(running)));
        }

        /** Once healed, they agree as they would on Hazelcast's oldest member. */
        private boolean mayLead() {
            return faulty
                    ? random.nextDouble() < (someoneLeads() ? ambition / size / 2 : ambition)
                    : masters.stream().noneMatch(master -> master.waiting || master.tip != null);
        }

        private void takeOver(Proposer running) {
            tip = null;
            await(running.takeOver(), (Batch live) -> {
                tally.add("takeovers");
                epoch = live.getEpoch();
                tip = ledger.tookOver(live);
            });
        }

        private void commit(Proposer running, Ledger.Entry parent) {
            Ledger.Entry entry = ledger.propose(parent, epoch);
            await(running.commit(Records.batch(epoch, entry.changes.toBuilder())), done -> {
                tally.add("acknowledged batches");
                ledger.acknowledged(entry, disk.sql());
                tip = tip == null ? null : entry;
            });
        }

        private void confirm(Proposer running) {
            long confirmed = epoch;
            boolean deposed = ledger.newestEpoch() > confirmed;
            observe(
                    running.confirm(),
                    done -> check(!deposed, "a deposed leader was confirmed"),
                    () -> tip = epoch == confirmed ? null : tip);
        }

        private <T> void await(CompletionStage<T> stage, Consumer<T> onSuccess) {
            waiting = true;
            observe(
                    stage,
                    value -> {
                        waiting = false;
                        onSuccess.accept(value);
                    },
                    () -> {
                        waiting = false;
                        tip = null;
                    });
        }

        /** As events of their own, since a stage would swallow a violation. */
        private <T> void observe(CompletionStage<T> stage, Consumer<T> onSuccess, Runnable onFailure) {
            Stages.when(
                    stage,
                    value -> after(0, inThisLife(() -> onSuccess.accept(value))),
                    failure -> after(0, inThisLife(() -> {
                        if (!(failure instanceof BerthException)) {
                            throw new IllegalStateException("a failure came without a sentence", failure);
                        }
                        onFailure.run();
                    })));
        }

        private CompletionStage<DiskReply> call(int to, DiskRequest request) {
            CompletableFuture<DiskReply> result = new CompletableFuture<>();
            Master target = masters.get(to);
            int sentIn = life;
            Runnable fail = inThisLife(() -> result.completeExceptionally(new TimeoutException()));
            if (target.proposer == null && random.nextBoolean()) {
                fail.run();
                return result;
            }
            after(TIMEOUT, fail);
            transmit(number, to, () -> {
                if (target.proposer != null) {
                    DiskReply reply = target.handle(request);
                    transmit(to, number, inLife(sentIn, () -> result.complete(reply)));
                }
            });
            return result;
        }

        /** Pages are made small, so that faults fall in the middle of copies. */
        private DiskReply handle(DiskRequest request) {
            DiskRequest.Builder delivered = request.toBuilder();
            if (request.hasReadRows()) {
                delivered.getReadRowsBuilder().setMaxRows(2 + random.nextInt(30));
            }
            DiskReply reply = tampering.deliver(delivered.build(), disk);
            DiskState state = reply.getState();
            if (request.hasWriteRows() && reply.getRefusal() == Refusal.NONE) {
                tally.add(request.getWriteRows().getPage().getLast() ? "copies" : "pages before a copy's last");
                if (!state.getCluster().isEmpty()) {
                    ledger.inspect(disk.sql());
                }
            }
            return reply;
        }

        private Runnable inThisLife(Runnable action) {
            return inLife(life, action);
        }

        private Runnable inLife(int wanted, Runnable action) {
            return () -> {
                if (life == wanted) {
                    action.run();
                }
            };
        }
    }
}
