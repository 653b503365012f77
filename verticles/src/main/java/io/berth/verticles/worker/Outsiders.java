package io.berth.verticles.worker;

import io.berth.api.records.AttemptStatus;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuProcess;
import io.berth.api.records.GpuSample;
import io.berth.api.records.Grant;
import io.berth.api.records.NodeSample;
import io.berth.config.Sizes;
import io.berth.hardware.Machine;
import io.berth.verticles.worker.ProcessOrigins.Kind;
import io.berth.verticles.worker.ProcessOrigins.Origin;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/**
 * Decides which cards someone outside the queue is using. On a card that a job holds or has just left, only a process
 * that is surely foreign counts; on any other, so does one that cannot be traced, and so does memory in use.
 */
final class Outsiders {
    /** Long enough for a driver to take back the memory of a job that has ended. */
    private static final Duration RELEASE_TIME = Duration.ofMinutes(1);

    private final long busyMemoryMb;
    private final ProcessOrigins origins;
    private final LongSupplier nanoTime;
    private final Map<String, Long> releaseTimes = new HashMap<>();

    /** A {@code busyMemoryMb} of 0 leaves memory out of it. */
    Outsiders(long busyMemoryMb, ProcessOrigins origins, LongSupplier nanoTime) {
        this.busyMemoryMb = busyMemoryMb;
        this.origins = origins;
        this.nanoTime = nanoTime;
    }

    void onReleased(Grant grant) {
        grant.getGpusList().forEach(share -> releaseTimes.put(share.getGpuId(), nanoTime.getAsLong()));
    }

    /** The sample with its verdicts, and without its processes. */
    NodeSample judge(Machine.Snapshot machine, List<AttemptStatus> running) {
        releaseTimes.values().removeIf(time -> nanoTime.getAsLong() - time >= RELEASE_TIME.toNanos());
        Set<String> ours = new HashSet<>(releaseTimes.keySet());
        running.forEach(status -> status.getGrant().getGpusList().forEach(share -> ours.add(share.getGpuId())));
        Set<Long> roots = running.stream()
                .map(status -> (long) status.getPid())
                .filter(pid -> pid != 0)
                .collect(Collectors.toSet());
        Set<String> withOwnMemory = machine.node().getGpusList().stream()
                .filter(device -> !device.getUnifiedMemory())
                .map(GpuDevice::getId)
                .collect(Collectors.toSet());
        NodeSample.Builder sample = machine.sample().toBuilder();
        for (GpuSample.Builder gpu : sample.getGpusBuilderList()) {
            boolean ownMemory = withOwnMemory.contains(gpu.getGpuId());
            gpu.setOutsider(verdict(gpu.build(), ours.contains(gpu.getGpuId()), ownMemory, roots))
                    .clearProcesses();
        }
        return sample.build();
    }

    private String verdict(GpuSample gpu, boolean ours, boolean hasOwnMemory, Set<Long> roots) {
        long unexplainedMb = (long) gpu.getUsedMemoryMb() - gpu.getGraphicsMemoryMb();
        for (GpuProcess process : gpu.getProcessesList()) {
            Origin origin = origins.of(process.getPid(), roots);
            if (origin.kind() == Kind.FOREIGN || (origin.kind() == Kind.UNSURE && !ours)) {
                return "is used outside the queue by process " + process.getPid()
                        + (origin.description().isEmpty() ? "" : ", " + origin.description());
            }
            unexplainedMb -= process.getMemoryMb();
        }
        if (ours || !hasOwnMemory || busyMemoryMb == 0 || unexplainedMb < busyMemoryMb) {
            return "";
        }
        return "has " + Sizes.formatMebibytes(unexplainedMb) + " in use outside the queue, and gpu_busy_memory is "
                + Sizes.formatMebibytes(busyMemoryMb);
    }
}
