package io.berth.hardware;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import io.berth.config.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks system_profiler for a Mac's GPUs, once because it takes seconds, and ioreg how busy Apple's own is. */
final class MacDisplays extends ToolProbe {
    private static final Pattern MEMORY = Pattern.compile("\\d{1,6} [MG]B");
    private static final Pattern UTILIZATION = Pattern.compile("\"Device Utilization %\" ?= ?(\\d{1,3})");

    private final Tool ioreg;
    private final int hostMemoryMb;
    private @Nullable List<GpuDevice> devices;

    MacDisplays(Platform platform, int hostMemoryMb) {
        super(platform, "system_profiler", "/usr/sbin");
        this.ioreg = platform.tool("ioreg", "/usr/sbin");
        this.hostMemoryMb = hostMemoryMb;
    }

    @Override
    public Reading read() throws ProbeException {
        if (devices == null) {
            devices = devices(tool.json("SPDisplaysDataType", "-json"), hostMemoryMb);
        }
        GpuSample.Builder sample = GpuSample.newBuilder();
        // With two GPUs there is no telling whose figure is whose.
        if (devices.size() == 1 && ioreg.absence().isEmpty()) {
            Numbers.in(
                            ioreg.run("-r", "-d", "1", "-w", "0", "-c", "IOAccelerator")
                                    .output(),
                            UTILIZATION)
                    .ifPresent(sample::setUtilizationPercent);
        }
        return new Reading(devices.stream()
                .map(device -> new Card(device.toBuilder(), sample, ""))
                .toList());
    }

    /** Pure. The screens that are attached to a GPU lie within its entry, and are passed over. */
    static List<GpuDevice> devices(Element report, int hostMemoryMb) {
        List<GpuDevice> devices = new ArrayList<>();
        for (Element gpu : report.at("SPDisplaysDataType").children()) {
            String model = gpu.text(gpu.at("sppci_model").exists() ? "sppci_model" : "_name");
            String vendor = Vendors.ofModel(model);
            String own = gpu.text("spdisplays_vram");
            OptionalInt memoryMb = OptionalInt.empty();
            if (vendor.equals(Vendors.APPLE)) {
                // About what Metal lets the GPU keep of the memory that it shares.
                memoryMb = OptionalInt.of(hostMemoryMb / 4 * 3);
            } else if (MEMORY.matcher(own).matches()) {
                memoryMb = OptionalInt.of((int) Sizes.parseMebibytes(own));
            }
            devices.add(Card.device(vendor, "metal-" + devices.size(), model, memoryMb)
                    .setUnifiedMemory(vendor.equals(Vendors.APPLE)
                            || gpu.at("spdisplays_vram_shared").exists())
                    .build());
        }
        return devices;
    }
}
