package io.berth.main.hardware;

import io.berth.api.Text;
import io.berth.api.records.GpuDevice;
import io.berth.api.v1.Ad;
import io.berth.cli.output.Fields;
import io.berth.cli.output.Table;
import io.berth.cli.output.Terminal;
import io.berth.config.Sizes;
import io.berth.hardware.Capacity;
import io.berth.hardware.InstalledGpu;
import io.berth.hardware.Machine;
import io.berth.hardware.ProbeResult;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code berth hardware} for people. */
final class HardwareText {
    private static final String UNKNOWN = "unknown";

    private HardwareText() {}

    static void print(Terminal terminal, Machine.Inspection machine) {
        Ad ad = machine.snapshot().node().getAd();
        Capacity capacity = machine.capacity();
        new Fields(terminal)
                .add("Node", ad.getName())
                .add("System", ad.getOs() + " " + ad.getArchitecture() + ", " + ad.getHostType())
                .add("CPUs", Text.number(capacity.cpus()) + bracketed(capacity.cpuOrigin()) + ", " + ad.getCpuModel())
                .add("Memory", Sizes.formatMebibytes(capacity.memoryMb()) + bracketed(capacity.memoryOrigin()))
                .add(
                        "GPUs",
                        ad.getGpuCount()
                                + (machine.gpus().size() > ad.getGpuCount()
                                        ? " of " + machine.gpus().size()
                                        : ""))
                .add("CUDA", ad.getCudaVersion())
                .add("AMD", ad.getRocmVersion().isEmpty() ? "" : "driver " + ad.getRocmVersion())
                .print();
        if (!machine.gpus().isEmpty()) {
            terminal.print("");
            gpuTable(terminal).print(machine.gpus());
        }
        terminal.print("");
        new Table<ProbeResult>(terminal)
                .column("PROBE", ProbeResult::probe)
                .column("RESULT", result -> result.status().name())
                .column("DETAIL", ProbeResult::detail)
                .print(machine.probes());
    }

    /** Why it takes no job, as far as that can be told without the queue; empty if nothing speaks against it. */
    static String reason(InstalledGpu gpu) {
        return Stream.of(gpu.leftOut(), gpu.sample().getFault(), gpu.sample().getUnread())
                .filter(clause -> !clause.isEmpty())
                .collect(Collectors.joining("; "));
    }

    private static Table<InstalledGpu> gpuTable(Terminal terminal) {
        return new Table<InstalledGpu>(terminal)
                .column("GPU", gpu -> Integer.toString(gpu.device().getIndex()))
                .column("VENDOR", gpu -> gpu.device().getVendor())
                .column("MODEL", gpu -> gpu.device().getModel())
                .column("MEMORY", gpu -> memory(gpu.device()))
                .column("ADDRESS", InstalledGpu::address)
                .column("PROBE", InstalledGpu::probe)
                .column("NOTE", HardwareText::reason);
    }

    private static String memory(GpuDevice device) {
        return (device.hasMemoryMb() ? Sizes.formatMebibytes(device.getMemoryMb()) : UNKNOWN)
                + (device.getUnifiedMemory() ? ", shared" : "");
    }

    private static String bracketed(String remark) {
        return remark.isEmpty() ? "" : " (" + remark + ")";
    }
}
