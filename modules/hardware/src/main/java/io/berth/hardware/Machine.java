package io.berth.hardware;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.NodeSample;
import io.berth.api.v1.Ad;
import io.berth.config.Settings;
import java.util.List;

/**
 * What this machine offers, and how busy it is. Whatever the settings declare takes the place of what would be
 * detected. Both methods block, and only one thread may use an instance at a time.
 */
public final class Machine {
    private static final int MILLIS_PER_CPU = 1000;

    /** {@code node} lacks the boot id, and changes only when the GPUs do. */
    public record Snapshot(NodeRecord node, NodeSample sample) {}

    private final Host host;
    private final GpuProbe gpuProbe;
    private final NodeRecord withoutGpus;

    private Machine(Settings settings, Host host, GpuProbe gpuProbe) {
        this.host = host;
        this.gpuProbe = gpuProbe;
        this.withoutGpus = describe(settings, host);
    }

    /** Reads what never changes. The GPUs are first read by {@link #sample}. */
    public static Machine detect(Settings settings) {
        return detect(settings, NvidiaSmi.onSearchPath(System.getenv("PATH")));
    }

    static Machine detect(Settings settings, GpuProbe unlessDeclared) {
        GpuProbe probe = settings.gpus().<GpuProbe>map(DeclaredGpus::new).orElse(unlessDeclared);
        return new Machine(settings, new Host(), probe);
    }

    /** Takes at most about 20 seconds. GPUs that cannot be read are reported in the sample, never thrown. */
    public Snapshot sample() {
        GpuReport gpus = gpuProbe.read();
        NodeSample.Builder sample = NodeSample.newBuilder()
                .setTime(System.currentTimeMillis())
                .setAvailableMemoryMb((int) Math.min(host.availableMemoryMb(), withoutGpus.getMemoryMb()))
                .addAllGpus(gpus.samples())
                .setGpuProblem(gpus.problem());
        host.loadAverage().ifPresent(sample::setLoadAverage);
        return new Snapshot(withGpus(gpus), sample.build());
    }

    private static NodeRecord describe(Settings settings, Host host) {
        double cpus = settings.cpus().orElseGet(host::logicalCpus);
        int memoryMb = Math.toIntExact(settings.memoryMb().orElseGet(host::totalMemoryMb));
        return NodeRecord.newBuilder()
                .setName(settings.nodeName())
                .setRole(settings.role())
                .setCpuMillis(Math.toIntExact(Math.round(cpus * MILLIS_PER_CPU)))
                .setMemoryMb(memoryMb)
                .setAd(Ad.newBuilder()
                        .setName(settings.nodeName())
                        .putAllLabels(settings.labels())
                        .setOs(Host.os())
                        .setArchitecture(Host.architecture())
                        .setHostType(Host.type())
                        .setCpuCores((int) Math.ceil(cpus))
                        .setCpuModel(host.cpuModel())
                        .setTotalMemoryMb(memoryMb))
                .build();
    }

    private NodeRecord withGpus(GpuReport gpus) {
        List<GpuDevice> devices = gpus.devices();
        Ad.Builder ad = withoutGpus.getAd().toBuilder()
                .setGpuCount(devices.size())
                .setGpuVendor(devices.isEmpty() ? "" : devices.get(0).getVendor())
                .setCudaVersion(gpus.cudaVersion());
        devices.forEach(device -> ad.addGpuModels(device.getModel()).addGpuMemoryMb(device.getMemoryMb()));
        return withoutGpus.toBuilder().setAd(ad).addAllGpus(devices).build();
    }
}
