package io.berth.hardware;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.NodeSample;
import io.berth.api.v1.Ad;
import io.berth.config.GpuOffer;
import io.berth.config.Settings;
import java.util.List;
import java.util.Optional;

/**
 * What this machine offers, and how busy it is. Whatever the settings declare takes the place of what would be
 * detected. Both methods block, and only one thread may use an instance at a time.
 */
public final class Machine {
    private static final int MILLIS_PER_CPU = 1000;

    /**
     * The machine at one moment.
     *
     * @param node lacks the boot id, and changes only when the GPUs do
     * @param installedGpus also those that the node does not offer, which a job's libraries count all the same
     */
    public record Snapshot(NodeRecord node, NodeSample sample, List<GpuDevice> installedGpus) {
        public Snapshot withNode(NodeRecord changed) {
            return new Snapshot(changed, sample, installedGpus);
        }

        public Optional<GpuDevice> offeredGpu(String id) {
            return node.getGpusList().stream()
                    .filter(gpu -> gpu.getId().equals(id))
                    .findFirst();
        }
    }

    private final Host host;
    private final GpuProbe gpuProbe;
    private final GpuOffer offer;
    private final NodeRecord withoutGpus;

    private Machine(Settings settings, Host host, GpuProbe gpuProbe) {
        this.host = host;
        this.gpuProbe = gpuProbe;
        this.offer = settings.gpuOffer();
        this.withoutGpus = describe(settings, host);
    }

    /** Reads what never changes, and throws a {@code ConfigException} if the settings name cards that are not there. */
    public static Machine detect(Settings settings) {
        return detect(settings, NvidiaSmi.onSearchPath(System.getenv("PATH")));
    }

    static Machine detect(Settings settings, GpuProbe unlessDeclared) {
        GpuProbe probe = settings.gpus().<GpuProbe>map(DeclaredGpus::new).orElse(unlessDeclared);
        if (settings.gpuOffer().namesCards()) {
            GpuReport gpus = probe.read();
            // A tool that fails says nothing about the settings, and must not keep the node from its running jobs.
            if (gpus.problem().isEmpty()) {
                settings.gpuOffer().checkAgainst(gpus.devices().size());
            }
        }
        return new Machine(settings, new Host(), probe);
    }

    /** Takes at most about 20 seconds. GPUs that cannot be read are reported in the sample, never thrown. */
    public Snapshot sample() {
        GpuReport installed = gpuProbe.read();
        GpuReport gpus = installed.offered(offer);
        NodeSample.Builder sample = NodeSample.newBuilder()
                .setTime(System.currentTimeMillis())
                .setAvailableMemoryMb((int) Math.min(host.availableMemoryMb(), withoutGpus.getMemoryMb()))
                .addAllGpus(gpus.samples())
                .setGpuProblem(gpus.problem());
        host.loadAverage().ifPresent(sample::setLoadAverage);
        return new Snapshot(withGpus(gpus), sample.build(), installed.devices());
    }

    private static NodeRecord describe(Settings settings, Host host) {
        double cpus = settings.cpus().orElseGet(host::logicalCpus);
        int memoryMb = Math.toIntExact(settings.memoryMb().orElseGet(host::totalMemoryMb));
        return NodeRecord.newBuilder()
                .setName(settings.nodeName())
                .setRole(settings.membership().role().toString())
                .setCpuMillis(Math.toIntExact(Math.round(cpus * MILLIS_PER_CPU)))
                .setMemoryMb(memoryMb)
                .setMaxTasks(settings.maxJobs())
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
