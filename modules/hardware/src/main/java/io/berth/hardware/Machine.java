package io.berth.hardware;

import io.berth.api.Units;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.NodeSample;
import io.berth.api.v1.Ad;
import io.berth.config.GpuOffer;
import io.berth.config.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What this machine offers, and how busy it is. Whatever the settings declare takes the place of what would be
 * detected. Its methods block, and only one thread may use an instance at a time.
 */
public final class Machine {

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

    /** A snapshot, and how it came about. */
    public record Inspection(Snapshot snapshot, Capacity capacity, List<InstalledGpu> gpus, List<ProbeResult> probes) {}

    private final Host host;
    private final ContainerLimits limits;
    private final Capacity capacity;
    private final GpuSurvey survey;
    private final GpuSelection selection;
    private final NodeRecord withoutGpus;

    /** Accepts settings that name cards which are not there. */
    Machine(Settings settings, Platform platform, Host host, List<GpuSource> unlessDeclared) {
        this.host = host;
        this.limits = new ContainerLimits(platform);
        this.capacity = Capacity.of(settings, host.logicalCpus(), host.totalMemoryMb(), limits);
        this.survey = new GpuSurvey(
                settings.gpus()
                        .map(declared -> List.of(new GpuSource(new DeclaredGpus(declared))))
                        .orElse(unlessDeclared),
                platform.timeLimit());
        this.selection =
                new GpuSelection(platform, settings.gpuOffer(), settings.gpus().isPresent());
        this.withoutGpus = describe(settings, host, capacity);
    }

    /** Reads what never changes, and throws a {@code ConfigException} if the settings name cards that are not there. */
    public static Machine detect(Settings settings) {
        return ofThisProcess(settings).checkedAgainst(settings.gpuOffer());
    }

    /** Looks once, and also at a machine that the settings do not fit: that is how a user finds out why. */
    public static Inspection inspect(Settings settings) {
        return ofThisProcess(settings).inspect();
    }

    private static Machine ofThisProcess(Settings settings) {
        Platform platform = Platform.ofThisProcess(settings.probeTimeout());
        Host host = new Host();
        return new Machine(settings, platform, host, GpuSurvey.sourcesOn(platform, (int) host.totalMemoryMb()));
    }

    Machine checkedAgainst(GpuOffer offer) {
        if (offer.namesCards()) {
            GpuSurvey.Findings gpus = survey.take();
            // A tool that fails says nothing about the settings, and must not keep the node from its running jobs.
            if (gpus.failingSources().isEmpty()) {
                offer.checkAgainst(gpus.cards().size(), wholeCardsOfFirstVendor(gpus.cards()));
            }
        }
        return this;
    }

    /**
     * Takes at most one and a half times {@code probe_timeout}, and next to no time over a tool that is known to hang.
     * GPUs that cannot be read are reported in the sample, never thrown.
     */
    public Snapshot sample() {
        return inspect().snapshot();
    }

    Inspection inspect() {
        GpuSurvey.Findings findings = survey.take();
        List<InstalledGpu> installed = selection.judge(findings);
        List<InstalledGpu> offered =
                installed.stream().filter(InstalledGpu::isOffered).toList();
        long availableMb =
                Math.min(host.availableMemoryMb(), limits.availableMemoryMb().orElse(Long.MAX_VALUE));
        NodeSample.Builder sample = NodeSample.newBuilder()
                .setTime(System.currentTimeMillis())
                .setAvailableMemoryMb((int) Math.min(availableMb, capacity.memoryMb()))
                .setGpuProblem(findings.problem());
        offered.forEach(gpu -> sample.addGpus(gpu.sample()));
        host.loadAverage().ifPresent(sample::setLoadAverage);
        Snapshot snapshot = new Snapshot(
                withGpus(devicesOf(offered), findings.versionsByVendor()), sample.build(), devicesOf(installed));
        return new Inspection(snapshot, capacity, installed, findings.probes());
    }

    private static int wholeCardsOfFirstVendor(List<Inventory.Entry> entries) {
        return (int) entries.stream()
                .filter(entry -> entry.source() == entries.get(0).source())
                .map(entry -> entry.card().wholeId())
                .distinct()
                .count();
    }

    private static List<GpuDevice> devicesOf(List<InstalledGpu> gpus) {
        return gpus.stream().map(InstalledGpu::device).toList();
    }

    private static NodeRecord describe(Settings settings, Host host, Capacity capacity) {
        return NodeRecord.newBuilder()
                .setName(settings.nodeName())
                .setRole(settings.membership().role().toString())
                .setCpuMillis(Math.toIntExact(Math.round(capacity.cpus() * Units.WHOLE_CPU)))
                .setMemoryMb(capacity.memoryMb())
                .setMaxTasks(settings.maxJobs())
                .setAd(Ad.newBuilder()
                        .setName(settings.nodeName())
                        .putAllLabels(settings.labels())
                        .setOs(Host.os())
                        .setArchitecture(Host.architecture())
                        .setHostType(Host.type())
                        .setCpuCores((int) Math.ceil(capacity.cpus()))
                        .setCpuModel(host.cpuModel())
                        .setTotalMemoryMb(capacity.memoryMb()))
                .build();
    }

    private NodeRecord withGpus(List<GpuDevice> devices, Map<String, String> versionsByVendor) {
        Ad.Builder ad = withoutGpus.getAd().toBuilder()
                .setGpuCount(devices.size())
                .setGpuVendor(devices.isEmpty() ? "" : devices.get(0).getVendor())
                .setCudaVersion(versionsByVendor.getOrDefault(Vendors.NVIDIA, ""))
                .setRocmVersion(versionsByVendor.getOrDefault(Vendors.AMD, ""));
        devices.forEach(device -> ad.addGpuModels(device.getModel()).addGpuMemoryMb(device.getMemoryMb()));
        return withoutGpus.toBuilder().setAd(ad).addAllGpus(devices).build();
    }
}
