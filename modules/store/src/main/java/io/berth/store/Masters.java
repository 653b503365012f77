package io.berth.store;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.berth.api.bus.DiskReply;
import io.berth.api.bus.DiskReply.Refusal;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.DiskState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The fixed list of masters as one proposer sees it. It bounds the requests that wait for each of them. */
final class Masters {
    static final int MAX_OUTSTANDING = 16;
    private static final int MAX_INSPECTIONS = 4;

    private static final DiskRequest INSPECT = DiskRequest.newBuilder()
            .setInspect(DiskRequest.Inspect.getDefaultInstance())
            .build();

    private static final class Link {
        int outstanding;
        int inspections;

        /** Shared by all who ask while no more inspections may be sent. */
        @Nullable
        CompletableFuture<DiskState> nextInspection;
    }

    private final int self;
    private final Disks disks;
    private final List<Link> links;
    private final Map<Integer, DiskState> lastSeen = new TreeMap<>();

    Masters(int count, int self, Disks disks) {
        this.self = self;
        this.disks = disks;
        this.links = IntStream.range(0, count).mapToObj(master -> new Link()).toList();
    }

    int count() {
        return links.size();
    }

    int majority() {
        return count() / 2 + 1;
    }

    int self() {
        return self;
    }

    List<Integer> all() {
        return IntStream.range(0, count()).boxed().toList();
    }

    /** By master, of those that have ever answered. */
    Map<Integer, DiskState> lastSeen() {
        return new TreeMap<>(lastSeen);
    }

    /** What every request of that epoch begins with. */
    DiskRequest sender(String cluster, long epoch) {
        return DiskRequest.newBuilder()
                .setCluster(cluster)
                .setMasters(count())
                .setEpoch(epoch)
                .build();
    }

    /** Fails with an {@link Obstacle} unless the disk did it. */
    CompletableFuture<DiskReply> ask(int master, DiskRequest.Builder request) {
        return call(master, request.build()).thenCompose(reply -> unless(reply.getRefusal(), reply));
    }

    /** Fails with an {@link Obstacle} unless the disk, at some time after this call, would vote for the sender. */
    CompletableFuture<DiskState> support(int master, DiskRequest sender) {
        return inspect(master).thenCompose(state -> unless(DiskStates.refusal(state, sender), state));
    }

    /** The disk's state at some time after this call. */
    CompletableFuture<DiskState> inspect(int master) {
        Link link = links.get(master);
        if (link.inspections >= MAX_INSPECTIONS) {
            if (link.nextInspection == null) {
                link.nextInspection = new CompletableFuture<>();
            }
            return link.nextInspection;
        }
        link.inspections++;
        return call(master, INSPECT).thenApply(DiskReply::getState).whenComplete((state, failure) -> {
            link.inspections--;
            CompletableFuture<DiskState> next = link.nextInspection;
            link.nextInspection = null;
            if (next != null) {
                Stages.forward(inspect(master), next);
            }
        });
    }

    /** The answers by master, as soon as a majority that includes this one has agreed. Fails as soon as none can. */
    <T> CompletableFuture<Map<Integer, T>> majorityOf(IntFunction<CompletableFuture<T>> question) {
        CompletableFuture<Map<Integer, T>> result = new CompletableFuture<>();
        Map<Integer, T> answers = new TreeMap<>();
        List<Obstacle> obstacles = new ArrayList<>();
        for (int master : all()) {
            Stages.when(
                    question.apply(master),
                    answer -> {
                        answers.put(master, answer);
                        if (answers.size() >= majority() && answers.containsKey(self)) {
                            result.complete(new TreeMap<>(answers));
                        }
                    },
                    failure -> {
                        obstacles.add(Obstacle.of(failure));
                        if (master == self) {
                            result.completeExceptionally(Obstacle.of(failure).onOwnDisk());
                        } else if (count() - obstacles.size() < majority()) {
                            result.completeExceptionally(Obstacle.noMajority(count(), obstacles));
                        }
                    });
        }
        return result;
    }

    /** The answers by master, once each has answered or failed to. */
    <T> CompletableFuture<Map<Integer, T>> eachOf(
            Collection<Integer> asked, IntFunction<CompletableFuture<T>> question) {
        Map<Integer, T> answers = new TreeMap<>();
        return CompletableFuture.allOf(asked.stream()
                        .map(master -> question.apply(master).thenAccept(answer -> answers.put(master, answer)))
                        .toArray(CompletableFuture<?>[]::new))
                .handle((all, someFailed) -> answers);
    }

    private CompletableFuture<DiskReply> call(int master, DiskRequest request) {
        Link link = links.get(master);
        if (link.outstanding >= MAX_OUTSTANDING) {
            return failedFuture(Obstacle.silence());
        }
        link.outstanding++;
        CompletableFuture<DiskReply> result = new CompletableFuture<>();
        Stages.when(
                completedFuture(request).thenCompose(sent -> disks.call(master, sent)),
                reply -> {
                    link.outstanding--;
                    lastSeen.put(master, reply.getState());
                    result.complete(reply);
                },
                failure -> {
                    link.outstanding--;
                    result.completeExceptionally(Obstacle.of(failure));
                });
        return result;
    }

    private static <T> CompletableFuture<T> unless(Refusal refusal, T answer) {
        return refusal == Refusal.NONE ? completedFuture(answer) : failedFuture(Obstacle.of(refusal));
    }
}
