package io.berth.store;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.bus.Batch;
import io.berth.api.bus.DiskReply;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.DiskState;
import io.berth.api.records.Changes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** Masters with real files, joined by a queue of calls that the test delivers in order and can hold back. */
final class LocalCluster implements AutoCloseable {
    record Call(int from, int to, DiskRequest request, CompletableFuture<DiskReply> reply) {}

    final List<Call> waiting = new ArrayList<>();
    final List<Call> delivered = new ArrayList<>();

    private final Path directory;
    private final Map<Integer, Disk> disks = new HashMap<>();
    private final Map<Integer, Proposer> proposers = new HashMap<>();
    private final int[] replacements = new int[5];
    private Predicate<Call> held = call -> false;
    private int masters;
    private int leader;
    private long epoch;

    /** With no master running. Master 0 is the founder. */
    LocalCluster(Path directory, int masters) {
        this.directory = directory;
        this.masters = masters;
    }

    /** With every master voting, and master 0 leading. */
    static LocalCluster running(Path directory, int masters) {
        LocalCluster cluster = new LocalCluster(directory, masters);
        for (int master = 0; master < masters; master++) {
            cluster.start(master);
        }
        cluster.takeOver(0);
        return cluster;
    }

    void start(int... numbers) {
        for (int master : numbers) {
            disks.put(master, new Disk(file(master), masters));
            proposers.put(master, new Proposer(masters, master, (to, request) -> call(master, to, request)));
        }
    }

    void stop(int... numbers) {
        for (int master : numbers) {
            requireNonNull(disks.remove(master)).close();
            proposers.remove(master);
            waiting.removeIf(call -> call.from() == master);
        }
    }

    void wipe(int master) {
        stop(master);
        replacements[master]++;
        start(master);
    }

    /** Stops every master. */
    void reconfigure(int count) {
        close();
        masters = count;
    }

    DatabaseFile file(int master) {
        return file(master, master == 0);
    }

    DatabaseFile file(int master, boolean founder) {
        return DatabaseFile.openOrCreate(path(master), () -> 1, founder);
    }

    Path path(int master) {
        return directory.resolve("what? 100% " + master + "." + replacements[master] + ".db");
    }

    Proposer proposer(int master) {
        return requireNonNull(proposers.get(master));
    }

    DiskReply handle(int master, DiskRequest request) {
        return requireNonNull(disks.get(master)).handle(request);
    }

    DiskState state(int master) {
        return handle(master, Records.INSPECT).getState();
    }

    Batch takeOver(int master) {
        Batch live = await(proposer(master).takeOver());
        leader = master;
        epoch = live.getEpoch();
        return live;
    }

    CompletableFuture<Void> propose(Changes.Builder changes) {
        return proposer(leader).commit(Records.batch(epoch, changes)).toCompletableFuture();
    }

    void commit(Changes.Builder changes) {
        await(propose(changes));
    }

    /** Does what the leader's timer would, often enough for everything to settle. */
    void tend() {
        for (int second = 0; second < 4; second++) {
            proposer(leader).tend();
            deliverAll();
            if (proposer(leader).wantsNewEpoch()) {
                takeOver(leader);
            }
        }
    }

    void hold(Predicate<Call> calls) {
        held = calls;
    }

    void release() {
        held = call -> false;
    }

    /** The calls that were held back never arrive, and time out. */
    void loseHeld() {
        List<Call> lost = List.copyOf(waiting);
        waiting.clear();
        release();
        lost.forEach(call -> call.reply().completeExceptionally(new TimeoutException()));
    }

    /** Throws the stage's own failure. */
    <T> T await(CompletionStage<T> stage) {
        deliverAll();
        CompletableFuture<T> future = stage.toCompletableFuture();
        assertThat(future).isDone();
        if (future.isCompletedExceptionally()) {
            throw (RuntimeException) future.handle((value, failure) -> failure).join();
        }
        return future.join();
    }

    void deliverAll() {
        boolean more = true;
        while (more) {
            more = deliverOne();
        }
    }

    boolean deliverOne() {
        Call call = waiting.stream().filter(held.negate()).findFirst().orElse(null);
        if (call == null) {
            return false;
        }
        waiting.remove(call);
        delivered.add(call);
        if (disks.containsKey(call.to())) {
            call.reply().complete(handle(call.to(), call.request()));
        } else {
            call.reply().completeExceptionally(new TimeoutException());
        }
        return true;
    }

    List<String> rows(int master) {
        try (Sql sql = Sql.open(file(master), false)) {
            return Records.dump(sql);
        }
    }

    long count(int master, String table) {
        try (Sql sql = Sql.open(file(master), false)) {
            return sql.transaction(
                    () -> sql.numbers("SELECT count(*) FROM " + table).get(0));
        }
    }

    @Override
    public void close() {
        List.copyOf(disks.keySet()).forEach(this::stop);
    }

    private CompletionStage<DiskReply> call(int from, int to, DiskRequest request) {
        Call call = new Call(from, to, request, new CompletableFuture<>());
        waiting.add(call);
        return call.reply();
    }
}
