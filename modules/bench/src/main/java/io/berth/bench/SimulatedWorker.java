package io.berth.bench;

import static com.google.common.base.Preconditions.checkState;

import io.berth.api.Ids;
import io.berth.api.Units;
import io.berth.api.bus.Launch;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.NodeSample;
import io.berth.api.records.Resources;
import io.berth.scheduling.requirement.Requirements;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A node that keeps a ledger of its own, so that no figure rests on the core's bookkeeping. It throws at a launch that
 * is not what the job asked for or that the hardware cannot hold.
 */
final class SimulatedWorker {
    private static final int RENDEZVOUS_PORT = 29_500;
    private static final int PID = 1000;

    private final NodeRecord offer;

    /** Equal to the offer that the core has stored, but not the same object. */
    private final NodeRecord repeatedOffer;

    private final Map<String, Integer> millionthsByGpu = new HashMap<>();
    private final Map<AttemptId, Grant> running = new LinkedHashMap<>();
    private long cpuMillis;
    private long memoryMb;

    SimulatedWorker(NodeRecord offer) {
        this.offer = offer;
        this.repeatedOffer = Wire.copy(offer, NodeRecord.parser());
        offer.getGpusList().forEach(gpu -> millionthsByGpu.put(gpu.getId(), 0));
    }

    WorkerReport registration(long now) {
        WorkerReport.Builder report = report(now).setNode(offer).setComplete(true);
        running.forEach((id, grant) -> report.addAttempts(
                AttemptStatus.newBuilder().setId(id).setGrant(grant).setPid(PID)));
        return report.build();
    }

    WorkerReport heartbeat(long now) {
        return report(now).build();
    }

    void start(Launch launch) {
        check(
                givesWhatWasAsked(launch.getGrant(), launch.getSpec().getResources()),
                launch,
                "is not what it asked for");
        check(
                Requirements.compile(launch.getSpec().getRequirement()).matches(offer.getAd()),
                launch,
                "breaks its requirement");
        book(launch.getGrant(), 1);
        running.put(launch.getId(), launch.getGrant());
        check(cpuMillis <= offer.getCpuMillis(), launch, "over-grants CPUs");
        check(memoryMb <= offer.getMemoryMb(), launch, "over-grants memory");
        check(millionthsByGpu.size() == offer.getGpusCount(), launch, "names a GPU that is not there");
        check(millionthsByGpu.values().stream().allMatch(held -> held <= Units.WHOLE_GPU), launch, "over-grants a GPU");
    }

    /** Tells the port of a gang's rank 0, which the other ranks wait for. */
    WorkerReport rendezvous(Launch launch, long now) {
        return report(now)
                .addAttempts(AttemptStatus.newBuilder()
                        .setId(launch.getId())
                        .setGrant(launch.getGrant().toBuilder().setRendezvousPort(RENDEZVOUS_PORT)))
                .build();
    }

    WorkerReport started(Launch launch, long now) {
        return report(now)
                .addAttempts(AttemptStatus.newBuilder()
                        .setId(launch.getId())
                        .setGrant(launch.getGrant())
                        .setPid(PID))
                .build();
    }

    WorkerReport finish(Launch launch, long runMs, long now) {
        book(launch.getGrant(), -1);
        running.remove(launch.getId());
        return report(now)
                .addAttempts(AttemptStatus.newBuilder()
                        .setId(launch.getId())
                        .setGrant(launch.getGrant())
                        .setExit(Exit.newBuilder().setKind(Exit.Kind.EXITED).setRunMs(runMs))
                        .setEndTime(now))
                .build();
    }

    long grantedGpuMillionths() {
        return millionthsByGpu.values().stream().mapToLong(Integer::longValue).sum();
    }

    private WorkerReport.Builder report(long now) {
        NodeSample.Builder sample =
                NodeSample.newBuilder().setTime(now).setAvailableMemoryMb((int) (offer.getMemoryMb() - memoryMb));
        for (GpuDevice gpu : offer.getGpusList()) {
            int percent = millionthsByGpu.getOrDefault(gpu.getId(), 0) / (Units.WHOLE_GPU / 100);
            sample.addGpus(GpuSample.newBuilder()
                    .setGpuId(gpu.getId())
                    .setUtilizationPercent(percent)
                    .setUsedMemoryMb(gpu.getMemoryMb() / 100 * percent)
                    .setTemperatureCelsius(30 + percent / 2));
        }
        return WorkerReport.newBuilder()
                .setNode(repeatedOffer)
                .setNodeEdition(1)
                .setSample(Wire.copy(sample.build(), NodeSample.parser()))
                .setSentTime(now);
    }

    private void book(Grant grant, int sign) {
        cpuMillis += (long) sign * grant.getCpuMillis();
        memoryMb += (long) sign * grant.getMemoryMb();
        grant.getGpusList()
                .forEach(gpu -> millionthsByGpu.merge(gpu.getGpuId(), sign * gpu.getMillionths(), Integer::sum));
    }

    private static boolean givesWhatWasAsked(Grant grant, Resources needs) {
        List<GpuShare> gpus = grant.getGpusList();
        return grant.getCpuMillis() == needs.getCpuMillis()
                && grant.getMemoryMb() == needs.getMemoryMb()
                && gpus.size() == needs.getGpuCount()
                && gpus.stream().allMatch(gpu -> gpu.getMillionths() == needs.getGpuShareMillionths());
    }

    private void check(boolean holds, Launch launch, String fault) {
        checkState(holds, "the launch of %s on %s %s", Ids.format(launch.getId()), offer.getName(), fault);
    }
}
