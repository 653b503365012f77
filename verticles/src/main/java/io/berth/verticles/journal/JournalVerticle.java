package io.berth.verticles.journal;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.DiskCall;
import io.berth.api.bus.DiskReply;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.DiskState;
import io.berth.api.bus.JournalState;
import io.berth.cluster.Roster;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.store.Disk;
import io.berth.store.History;
import io.berth.store.Proposer;
import io.berth.store.Publisher;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * Puts a master's disk on the bus, and while it leads, commits through it. One thread writes the disk, one publishes to
 * the IMaps, one answers lookups and one lists, so that none of them waits for another.
 */
public final class JournalVerticle extends VerticleBase {
    /** A disk that takes longer is as good as absent, this master's own too, so that another can lead. */
    private static final Duration VOTE_TIMEOUT = Duration.ofSeconds(10);

    /** For an only master, and for anything large. A master that leaves fails its calls sooner. */
    private static final Duration BULK_TIMEOUT = Duration.ofMinutes(5);

    private static final int LARGEST_VOTE_BYTES = 4 << 20;

    private final Bus bus;
    private final Roster roster;
    private final Disk disk;
    private final History history;
    private final Publisher publisher;
    private final Consumer<Throwable> onFatal;
    private boolean votes;

    public JournalVerticle(
            Bus bus, Roster roster, Disk disk, History history, Publisher publisher, Consumer<Throwable> onFatal) {
        this.bus = bus;
        this.roster = roster;
        this.disk = disk;
        this.history = history;
        this.publisher = publisher;
        this.onFatal = onFatal;
    }

    @Override
    public Future<?> start() {
        DiskThread writer = new DiskThread(vertx.createSharedWorkerExecutor("berth-journal", 1), onFatal);
        DiskThread reader = new DiskThread(vertx.createSharedWorkerExecutor("berth-history", 1), onFatal);
        DiskThread lister = new DiskThread(vertx.createSharedWorkerExecutor("berth-listings", 1), onFatal);
        List<String> seats = roster.view().seats();
        int own = seats.indexOf(roster.view().self().seat());
        Proposer proposer = new Proposer(
                seats.size(),
                own,
                (master, request) ->
                        call(master, request, seats.size() == 1 || isBulky(request) ? BULK_TIMEOUT : VOTE_TIMEOUT));
        Commits commits =
                new Commits(context, bus, proposer, publisher, vertx.createSharedWorkerExecutor("berth-publisher", 1));
        return Future.all(
                bus.serve(Addresses.DISK, call -> answer(call, writer)),
                bus.serve(Addresses.TAKE_OVER, nothing -> commits.takeOver()),
                bus.serve(Addresses.COMMIT, commits::commit),
                bus.serve(
                        Addresses.TEND,
                        nothing -> Future.succeededFuture(JournalState.newBuilder()
                                .setWantsNewEpoch(commits.tend())
                                .setVotes(votes)
                                .build())),
                new Queries(history, reader, lister, seats.size() == 1 ? Future::succeededFuture : commits::confirm)
                        .serve(bus));
    }

    private static boolean isBulky(DiskRequest request) {
        return request.hasLoad()
                || request.hasReadRows()
                || request.hasWriteRows()
                || request.getSerializedSize() > LARGEST_VOTE_BYTES;
    }

    private CompletionStage<DiskReply> call(int master, DiskRequest request, Duration timeout) {
        DiskCall call = DiskCall.newBuilder()
                .setMember(roster.self())
                .setRequest(request)
                .build();
        return bus.requestWithin(Addresses.disk(master), call, timeout).toCompletionStage();
    }

    /** A master that wakes from a freeze must rejoin first, or its claim would depose a sound leader. */
    private Future<DiskReply> answer(DiskCall call, DiskThread writer) {
        if (!roster.view().hasMaster(call.getMember())) {
            throw new BerthException(
                    ErrorCode.UNAVAILABLE, "the caller is not among the masters that this one can see.");
        }
        // Every reply has the disk's state, and a leader asks every disk each second.
        return writer.run(() -> disk.handle(call.getRequest()))
                .onSuccess(reply -> votes = reply.getState().getRole() == DiskState.Role.VOTER
                        || reply.getState().getMasters() == 1);
    }
}
