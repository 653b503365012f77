package io.berth.hardware;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Reads the JSON of Intel's xpu-smi. Pure. */
final class XpuJson {
    /** The tool lists whatever has the card open, itself included, and does not say what computes. */
    private static final int LEAST_WORKING_MEMORY_MB = 512;

    private XpuJson() {}

    /** Intel puts the GPU that is part of a CPU at this address. */
    static boolean isIntegrated(String address) {
        return address.equals("0000:00:02.0");
    }

    /** The entries of {@code discovery}, in bus order. */
    static List<Element> devices(Element discovery) throws ProbeException {
        if (!discovery.at("device_list").exists()) {
            throw new ProbeException("gave no list of devices" + ToolRunner.complaintIn(discovery.text("error")));
        }
        Reading.requireFew(discovery.at("device_list").children().size());
        return discovery.at("device_list").children().stream()
                .sorted(Comparator.comparing(XpuJson::address, PciAddress.BUS_ORDER))
                .toList();
    }

    /**
     * @param details of {@code discovery -d}
     * @param statistics of {@code stats -d}
     * @param processes of {@code ps}, for all the cards
     */
    static Card card(Element listed, Element details, Element statistics, Element processes) {
        String address = address(listed);
        String number = listed.text("device_id");
        GpuDevice.Builder device = Card.device(
                        Vendors.INTEL,
                        address.isEmpty() ? "intel-" + number : "intel@" + address,
                        listed.text("device_name"),
                        details.mebibytes("memory_physical_size_byte"))
                .setUnifiedMemory(isIntegrated(address));

        GpuSample.Builder sample = GpuSample.newBuilder();
        metric(statistics, "MEMORY_USED").reduce(Numbers::add).ifPresent(sample::setUsedMemoryMb);
        metric(statistics, "GPU_UTILIZATION").average().ifPresent(mean -> sample.setUtilizationPercent((int) mean));
        metric(statistics, "GPU_CORE_TEMPERATURE").max().ifPresent(sample::setTemperatureCelsius);
        for (Element process : processes.at("device_util_by_proc_list").children()) {
            int memoryMb = (int) ((process.number("mem_size").orElse(0) * 1000L) >> 20);
            if (process.text("device_id").equals(number) && memoryMb >= LEAST_WORKING_MEMORY_MB) {
                process.number("process_id")
                        .ifPresent(
                                pid -> sample.addProcessesBuilder().setPid(pid).setMemoryMb(memoryMb));
            }
        }
        return new Card(device, sample, address);
    }

    private static String address(Element listed) {
        return PciAddress.in(listed.text("pci_bdf_address"));
    }

    /** The card's one value, or else one for each of its tiles. */
    private static IntStream metric(Element statistics, String name) {
        int[] whole = values(statistics.at("device_level"), name).toArray();
        return whole.length > 0 ? IntStream.of(whole) : values(statistics.at("tile_level"), name);
    }

    private static IntStream values(Element level, String name) {
        return level.walk()
                .filter(metric -> metric.text("metrics_type").equals("XPUM_STATS_" + name))
                .flatMapToInt(metric -> metric.number("value").stream());
    }
}
