package io.berth.hardware;

import io.berth.api.records.GpuSample;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** The GPU of an NVIDIA Jetson, which shares the board's memory and of which nvidia-smi knows little or nothing. */
final class Jetson implements GpuProbe {
    private static final String DEVICE_TREE = "/sys/firmware/devicetree/base/";
    private static final String NVIDIA = "0x10de";

    /** Tasch's word, which requirements may test for. */
    private static final String CUDA_VERSION = "Jetson Unified";

    private static final Pattern USED_MEMORY = Pattern.compile("\\bRAM (\\d{1,9})/\\d+MB");
    private static final Pattern MEMORY = Pattern.compile("\\bRAM \\d+/(\\d{1,9})MB");
    private static final Pattern UTILIZATION = Pattern.compile("\\bGR3D(?:_FREQ)? (\\d{1,3})%");
    // A GPU that is powered down reads -256C.
    private static final Pattern TEMPERATURE = Pattern.compile("(?i)\\bgpu@(\\d{1,3})");

    private final Platform platform;
    private final Tool tegrastats;
    private final int hostMemoryMb;

    Jetson(Platform platform, int hostMemoryMb) {
        this.platform = platform;
        this.tegrastats = platform.tool("tegrastats");
        this.hostMemoryMb = hostMemoryMb;
    }

    @Override
    public String name() {
        return "jetson";
    }

    @Override
    public Optional<String> absence() {
        if (!platform.text(DEVICE_TREE + "compatible").contains("nvidia,tegra")
                && !Files.exists(platform.path("/sys/devices/gpu.0/dma_mask"))) {
            return Optional.of("sees no Tegra chip");
        }
        return platform.pciGpus(NVIDIA).isEmpty()
                ? Optional.empty()
                : Optional.of("leaves a GPU on the PCI bus to nvidia-smi");
    }

    @Override
    public Reading read() throws ProbeException {
        // Containers often lack the tool, and the GPU works without it.
        String line = tegrastats.absence().isPresent() ? "" : tegrastats.firstLine("--interval", "100");
        Card card = card(platform.text(DEVICE_TREE + "model").replace("\0", ""), line, hostMemoryMb);
        return new Reading(List.of(card), CUDA_VERSION, "");
    }

    /** From a line of tegrastats. Pure. */
    static Card card(String model, String line, int hostMemoryMb) {
        GpuSample.Builder sample = GpuSample.newBuilder();
        Numbers.in(line, USED_MEMORY).ifPresent(sample::setUsedMemoryMb);
        Numbers.in(line, UTILIZATION).ifPresent(sample::setUtilizationPercent);
        Numbers.in(line, TEMPERATURE).ifPresent(sample::setTemperatureCelsius);
        OptionalInt memoryMb = OptionalInt.of(Numbers.in(line, MEMORY).orElse(hostMemoryMb));
        return new Card(Card.device(Vendors.NVIDIA, "jetson", model, memoryMb).setUnifiedMemory(true), sample, "");
    }
}
