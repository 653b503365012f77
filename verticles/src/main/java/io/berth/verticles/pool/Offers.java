package io.berth.verticles.pool;

import com.google.common.collect.Lists;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.PilotTerms;
import io.berth.api.records.SeenOffer;
import io.berth.config.BatchKind;
import io.berth.config.DeclaredGpu;
import io.berth.config.PilotSize;
import io.berth.config.PoolSettings;
import io.berth.hardware.DeclaredMachine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** What a pool's next pilot may offer: what the pool declares, until its pilots have shown what they really have. */
final class Offers {
    private static final int KEPT_FOR_A_BATCH_SYSTEM = 8;

    // What is not declared is assumed to be plenty, so that one pilot is started and tells.
    private static final int PLENTY_OF_CPUS = 1024;
    private static final int PLENTY_OF_MB = 1 << 24;
    private static final int PLENTY_OF_GPUS = 16;

    private final PoolSettings pool;
    private final PilotTerms terms;
    private final List<SeenOffer> seen;

    Offers(PoolSettings pool, String ownAccount, List<SeenOffer> stored) {
        this.pool = pool;
        this.seen = new ArrayList<>(stored);
        this.terms = PilotTerms.newBuilder()
                .setPool(pool.name())
                .addAllUsers(pool.users().orElse(List.of(ownAccount)))
                .setAdmins(pool.users().isEmpty())
                .setInterchangeable(!isSsh())
                .build();
    }

    PilotTerms terms() {
        return terms;
    }

    List<SeenOffer> seen() {
        return seen;
    }

    void forget() {
        seen.clear();
    }

    void learn(NodeRecord offer, String batchId) {
        SeenOffer latest = SeenOffer.newBuilder()
                .setHost(isSsh() ? batchId.replaceFirst("\\W+\\d+$", "") : "")
                .setOffer(anonymous(offer))
                .build();
        seen.removeIf(earlier -> isSsh() ? earlier.getHost().equals(latest.getHost()) : earlier.equals(latest));
        seen.add(latest);
        if (seen.size() > (isSsh() ? pool.start().hosts().size() : KEPT_FOR_A_BATCH_SYSTEM)) {
            seen.remove(0);
        }
    }

    /** Hosts behind SSH may all differ, so the declaration stands until each has been seen. */
    List<NodeRecord> templates() {
        boolean complete = seen.size() >= (isSsh() ? Math.max(1, pool.maxWorkers()) : 1) && hasSeenItsGpus();
        return Stream.concat(
                        Lists.reverse(seen).stream().map(SeenOffer::getOffer),
                        complete ? Stream.empty() : Stream.of(declared()))
                .distinct()
                .map(offer -> offer.toBuilder()
                        .setPilot(terms)
                        .setAd(offer.getAd().toBuilder().setPool(pool.name()))
                        .build())
                .toList();
    }

    /** Else one machine with a broken driver would keep every GPU job from asking for another. */
    private boolean hasSeenItsGpus() {
        int declared = pool.size().gpus().map(List::size).orElse(0);
        return seen.stream().anyMatch(each -> each.getOffer().getGpusCount() >= declared);
    }

    private boolean isSsh() {
        return pool.kind() == BatchKind.SSH;
    }

    private NodeRecord declared() {
        PilotSize size = pool.size();
        int cpus = size.cpus().orElse(PLENTY_OF_CPUS);
        int memoryMb = Math.toIntExact(size.memoryMb().orElse(PLENTY_OF_MB));
        List<GpuDevice> gpus = DeclaredMachine.devices(size.gpus()
                        .orElse(Collections.nCopies(
                                PLENTY_OF_GPUS, new DeclaredGpu("nvidia", "", OptionalLong.empty()))))
                .stream()
                .map(gpu -> gpu.hasMemoryMb()
                        ? gpu
                        : gpu.toBuilder().setMemoryMb(PLENTY_OF_MB).build())
                .toList();
        NodeRecord.Builder offer = DeclaredMachine.offer(cpus, memoryMb, gpus).setMaxTasks(size.maxJobs());
        offer.getAdBuilder().putAllLabels(pool.labels());
        return offer.build();
    }

    /** Without what differs between two pilots on machines of one kind. */
    private static NodeRecord anonymous(NodeRecord offer) {
        NodeRecord.Builder kind = NodeRecord.newBuilder()
                .setAd(offer.getAd().toBuilder().clearName())
                .setCpuMillis(offer.getCpuMillis())
                .setMemoryMb(offer.getMemoryMb())
                .setMaxTasks(offer.getMaxTasks());
        offer.getGpusList()
                .forEach(gpu -> kind.addGpus(gpu.toBuilder()
                        .setId("gpu-" + gpu.getIndex())
                        .clearSelector()
                        .clearLinks()
                        .clearParent()));
        return kind.build();
    }
}
