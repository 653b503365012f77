package io.berth.hardware;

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
    private final GpuSurvey survey;
    private final GpuOffer offer;
    private final NodeRecord withoutGpus;

    private Machine(Settings settings, Host host, GpuSurvey survey) {
        this.host = host;
        this.survey = survey;
        this.offer = settings.gpuOffer();
        this.withoutGpus = describe(settings, host);
    }

    /** Reads what never changes, and throws a {@code ConfigException} if the settings name cards that are not there. */
    public static Machine detect(Settings settings) {
        Platform platform = Platform.ofThisProcess(settings.probeTimeout());
        return detect(settings, platform, GpuSurvey.sourcesOn(platform));
    }

    static Machine detect(Settings settings, Platform platform, List<GpuSource> unlessDeclared) {
        List<GpuSource> sources = settings.gpus()
                .map(declared -> List.of(new GpuSource(new DeclaredGpus(declared))))
                .orElse(unlessDeclared);
        GpuSurvey survey = new GpuSurvey(sources, platform.timeLimit());
        if (settings.gpuOffer().namesCards()) {
            GpuSurvey.Findings gpus = survey.take();
            // A tool that fails says nothing about the settings, and must not keep the node from its running jobs.
            if (gpus.probes().stream().noneMatch(probe -> probe.status() == ProbeResult.Status.FAILED)) {
                settings.gpuOffer().checkAgainst(gpus.cards().size());
            }
        }
        return new Machine(settings, new Host(), survey);
    }

    /**
     * Takes at most one and a half times {@code probe_timeout}, and next to no time over a tool that is known to hang.
     * GPUs that cannot be read are reported in the sample, never thrown.
     */
    public Snapshot sample() {
        GpuSurvey.Findings gpus = survey.take();
        List<Card> installed = gpus.cards().stream().map(Inventory.Entry::card).toList();
        List<Card> offered = installed.stream()
                .filter(card -> offer.allows(card.device().getIndex()))
                .toList();
        NodeSample.Builder sample = NodeSample.newBuilder()
                .setTime(System.currentTimeMillis())
                .setAvailableMemoryMb((int) Math.min(host.availableMemoryMb(), withoutGpus.getMemoryMb()))
                .setGpuProblem(gpus.problem());
        offered.forEach(card -> sample.addGpus(card.sample()));
        host.loadAverage().ifPresent(sample::setLoadAverage);
        return new Snapshot(
                withGpus(offered, gpus.versionsByVendor()),
                sample.build(),
                installed.stream().map(Card::device).toList());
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

    private NodeRecord withGpus(List<Card> offered, Map<String, String> versionsByVendor) {
        List<GpuDevice> devices = offered.stream()
                .map(card -> card.device().toBuilder()
                        .setSlots(offer.slots(card.device().getIndex()))
                        .build())
                .toList();
        Ad.Builder ad = withoutGpus.getAd().toBuilder()
                .setGpuCount(devices.size())
                .setGpuVendor(devices.isEmpty() ? "" : devices.get(0).getVendor())
                .setCudaVersion(versionsByVendor.getOrDefault("nvidia", ""))
                .setRocmVersion(versionsByVendor.getOrDefault("amd", ""));
        devices.forEach(device -> ad.addGpuModels(device.getModel()).addGpuMemoryMb(device.getMemoryMb()));
        return withoutGpus.toBuilder().setAd(ad).addAllGpus(devices).build();
    }
}
