package io.berth.scheduling.placement;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import io.berth.api.Ids;
import io.berth.api.Units;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.Grant;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.Resources;
import io.berth.scheduling.backfill.Reservation;
import io.berth.scheduling.backfill.SoonestNodes;
import io.berth.scheduling.placement.Placer.Placement;
import io.berth.scheduling.queue.Shape;
import io.berth.scheduling.queue.Ticket;
import io.berth.scheduling.requirement.Requirement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the index spares a search, it must find what a look at every node finds. */
class NodeIndexTest {
    private static final long NOW = 1000;
    private static final int WHOLE = Units.WHOLE_GPU;

    private final NodeIndex index = new NodeIndex();
    private final List<Node> nodes = new ArrayList<>();
    private final Packing packing = new Packing();
    private final Set<Node> preferred = new HashSet<>();
    private final Set<Node> refusing = new HashSet<>();
    private int attempts;
    private int nodesAsked;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void searchesAgreeWithALookAtEveryNodeWhileTasksStartAndEnd(long seed) {
        Random random = new Random(seed);
        for (int number = 0; number < 24; number++) {
            Node node = join(number, 2 + 2 * random.nextInt(2), 8 << random.nextInt(2));
            if (random.nextBoolean()) {
                preferred.add(node);
            }
            if (random.nextInt(6) == 0) {
                refusing.add(node);
            }
        }
        int reservations = 0;
        for (int step = 0; step < 600; step++) {
            Resources needs = randomNeeds(random);
            int tasks = random.nextInt(8) == 0 ? 3 : 1;
            packing.observe(needs);

            List<Placement> placements = place(needs, tasks);

            assertThat(placements).as("step %d", step).isEqualTo(placeByHand(needs, tasks));
            List<Node> candidates = nodes.stream()
                    .filter(node -> !refusing.contains(node) && node.fitsIfIdle(needs))
                    .toList();
            if (placements.isEmpty() && candidates.size() >= tasks) {
                reservations++;
                assertThat(soonest(needs, tasks).in(index, candidates::contains))
                        .as("step %d", step)
                        .isEqualTo(soonest(needs, tasks).among(candidates));
            }
            // Some are overdue, many end together, and on even seeds most never do.
            boolean endless = random.nextInt(10) < (seed % 2 == 0 ? 9 : 1);
            placements.forEach(placement -> start(placement, endless ? Holding.NO_END : NOW - 1 + random.nextInt(20)));
            if (random.nextInt(3) == 0) {
                endAnAttempt(nodes.get(random.nextInt(nodes.size())));
            }
        }
        assertThat(reservations).isGreaterThan(50);
    }

    @Test
    void oneOfAThousandIdleNodesIsAskedForAGrant() {
        IntStream.range(0, 1000).forEach(number -> preferred.add(join(number, 4, 8)));

        assertThat(place(gpus(1, WHOLE / 4).build(), 1)).hasSize(1);

        assertThat(nodesAsked).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReservationAmongAThousandFullNodesLooksAtOne(boolean walltimes) {
        Resources everyCard = gpus(4, WHOLE).build();
        for (int number = 0; number < 1000; number++) {
            Node node = join(number, 4, 8);
            start(
                    new Placement(node, Fit.find(everyCard, node.ledger()).orElseThrow()),
                    walltimes ? 9000 - number : Holding.NO_END);
        }

        Reservation reservation = soonest(everyCard, 1).in(index, node -> ++nodesAsked > 0);

        assertThat(reservation.nodes()).containsExactly(nodes.get(walltimes ? 999 : 0));
        assertThat(nodesAsked).isOne();
    }

    @Test
    void theEditionChangesWhenANodeClosesButNotWhenATaskStarts() {
        Node node = join(0, 4, 8);
        long edition = index.edition();

        start(place(gpus(1, WHOLE).build(), 1).get(0), Holding.NO_END);
        assertThat(index.edition()).isEqualTo(edition);

        node.fallSilent(NOW);
        index.onChange(node);
        assertThat(index.edition()).isNotEqualTo(edition);
        assertThat(index.alikeWithRoomFor(Resources.getDefaultInstance())).isEmpty();
    }

    private List<Placement> place(Resources needs, int tasks) {
        return new Placer(packing, needs, tasks, new Placer.Offers() {
                    @Override
                    public boolean isPreferred(Node node) {
                        return preferred.contains(node);
                    }

                    @Override
                    public Optional<Grant> grant(Node node) {
                        nodesAsked++;
                        return Fit.find(needs, node.ledger()).filter(grant -> !refusing.contains(node));
                    }

                    @Override
                    public Optional<Grant> admit(Node node, Grant grant) {
                        return Optional.of(grant);
                    }
                })
                .placeAnywhere(index);
    }

    /** In the order that docs/scheduling.md gives. */
    private List<Placement> placeByHand(Resources needs, int tasks) {
        List<Placement> fitting = new ArrayList<>();
        for (Node node : nodes) {
            Optional<Grant> grant = Fit.find(needs, node.ledger());
            assertThat(Fit.exists(needs, node.ledger())).isEqualTo(grant.isPresent());
            grant.filter(any -> !refusing.contains(node)).ifPresent(found -> fitting.add(new Placement(node, found)));
        }
        fitting.sort(Comparator.comparing(
                (Placement placement) -> score(needs, placement), Longs.lexicographicalComparator()));
        return fitting.size() < tasks ? List.of() : fitting.subList(0, tasks);
    }

    private long[] score(Resources needs, Placement placement) {
        NodeLedger ledger = placement.node().ledger();
        Grant grant = placement.grant();
        return new long[] {
            preferred.contains(placement.node()) ? 0 : 1,
            grant.getGpusList().stream()
                    .filter(share -> !needs.getPreferredGpusList().contains(share.getIndex()))
                    .count(),
            needs.getGpuSlot()
                    ? 0
                    : packing.strandedMillionths(
                            ledger, Holding.gpuMillionths(grant), grant.getCpuMillis(), grant.getMemoryMb()),
            needs.getGpuSlot()
                    ? -ledger.gpu(grant.getGpus(0)).freeMillionths()
                    : Packing.leftoverMillionths(ledger, grant),
            ledger.freeGpuMillionths(),
            ledger.freeCpuMillis()
        };
    }

    private static Resources randomNeeds(Random random) {
        List<Resources.Builder> choices = List.of(
                gpus(0, 0),
                gpus(1, WHOLE / 4),
                gpus(1, WHOLE),
                gpus(1, WHOLE).addPreferredGpus(1),
                gpus(1, WHOLE).addForcedGpus(2),
                gpus(1, WHOLE).setExclusive(true),
                gpus(2, WHOLE),
                gpus(3, WHOLE),
                gpus(4, WHOLE),
                gpus(1, 0).setGpuMemoryMb(6000),
                gpus(1, 0).setGpuSlot(true));
        return choices.get(random.nextInt(choices.size()))
                .setCpuMillis(1000 * random.nextInt(4))
                .setMemoryMb(4000 * random.nextInt(3))
                .build();
    }

    private static Resources.Builder gpus(int count, int millionthsEach) {
        return Resources.newBuilder().setGpuCount(count).setGpuShareMillionths(millionthsEach);
    }

    private static SoonestNodes soonest(Resources needs, int tasks) {
        Shape shape = new Shape(needs, Requirement.NONE, Requirement.NONE, tasks, 0, Set.of(), "ada", false, false);
        return new SoonestNodes(new Ticket(1, "ada", 10, 0, shape), NOW);
    }

    private Node join(int number, int gpus, int gpuMemoryGb) {
        String name = "n%04d".formatted(number);
        NodeRecord.Builder offer =
                NodeRecord.newBuilder().setName(name).setCpuMillis(8000).setMemoryMb(24_000);
        for (int card = 0; card < gpus; card++) {
            offer.addGpus(GpuDevice.newBuilder()
                    .setId(name + "-" + card)
                    .setIndex(card)
                    .setSlots(3)
                    .setMemoryMb(1000 * gpuMemoryGb));
        }
        Node node = new Node(offer.build());
        node.hear(WorkerReport.getDefaultInstance());
        nodes.add(node);
        index.onChange(node);
        return node;
    }

    private void start(Placement placement, long endTime) {
        placement.node().ledger().reserve(new Holding(Ids.attempt(++attempts, 0, 1), placement.grant(), endTime));
        index.onChange(placement.node());
    }

    private void endAnAttempt(Node node) {
        node.ledger().attempts().stream().findFirst().ifPresent(node.ledger()::release);
        index.onChange(node);
    }
}
