package io.berth.verticles.journal;

import com.google.protobuf.Message;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Ids;
import io.berth.api.bus.JobIds;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.StoredJobs;
import io.berth.api.bus.Tokens;
import io.berth.api.records.TokenRecord;
import io.berth.cluster.bus.Address;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Reads;
import io.berth.store.History;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Answers from the disk. Only a leader's disk is sure to be current, so each answer waits for proof that this one leads. */
final class Queries {
    private final History history;
    private final DiskThread reader;
    private final DiskThread lister;
    private final Supplier<Future<Void>> confirmLeading;

    Queries(History history, DiskThread reader, DiskThread lister, Supplier<Future<Void>> confirmLeading) {
        this.history = history;
        this.reader = reader;
        this.lister = lister;
        this.confirmLeading = confirmLeading;
    }

    Future<?> serve(Bus bus) {
        return Future.all(List.of(
                serve(bus, Addresses.QUERY_JOBS, lister, history.listings()::jobs),
                serve(bus, Addresses.FIND_JOB, find -> history.job(find).orElseThrow(() -> unknown(find.getTarget()))),
                serve(
                        bus,
                        Addresses.FIND_REVIVAL,
                        target -> history.revival(target).orElseThrow(() -> unknown(target))),
                serve(
                        bus,
                        Reads.DRAFT,
                        lister,
                        target -> history.listings().draft(target.getJob()).orElseThrow(() -> unknown(target))),
                serve(
                        bus,
                        Reads.TASKS,
                        lister,
                        query -> history.listings().tasks(query).orElseThrow(() -> unknown(Ids.job(query.getJob())))),
                serve(bus, Reads.CHANGES, history::changes),
                serve(bus, Addresses.FIND_STATES, ids -> history.states(ids.getIdsList())),
                serve(
                        bus,
                        Addresses.FIND_TOKEN,
                        id -> tokens(history.token(id.getId()).stream().toList())),
                serve(bus, Addresses.LIST_TOKENS, nothing -> tokens(history.tokens())),
                serve(
                        bus,
                        Addresses.FIND_BY_KEY,
                        find -> StoredJobs.newBuilder()
                                .addAllJobs(history.jobWithKey(find.getOwner(), find.getKey()).stream()
                                        .toList())
                                .build()),
                serve(
                        bus,
                        Addresses.FIND_EXPIRED,
                        find -> JobIds.newBuilder()
                                .addAllIds(history.endedBefore(find.getTime(), find.getLimit()))
                                .build())));
    }

    private <Q extends Message, A extends Message> Future<Void> serve(
            Bus bus, Address<Q, A> address, Function<Q, A> query) {
        return serve(bus, address, reader, query);
    }

    private <Q extends Message, A extends Message> Future<Void> serve(
            Bus bus, Address<Q, A> address, DiskThread thread, Function<Q, A> query) {
        return bus.serve(
                address, request -> confirmLeading.get().compose(leading -> thread.run(() -> query.apply(request))));
    }

    private static Tokens tokens(List<TokenRecord> records) {
        return Tokens.newBuilder().addAllTokens(records).build();
    }

    private static BerthException unknown(JobRef target) {
        return new BerthException(
                ErrorCode.NOT_FOUND,
                "there is no job " + target.getJob() + ". `berth jobs --all` lists the jobs that history still keeps.");
    }
}
