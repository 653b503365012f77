package io.berth.hardware;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the output of {@code nvidia-smi -q -x}, of any driver version. Pure. */
final class NvidiaXml {
    private static final String ROOT = "<nvidia_smi_log";
    private static final String END = "</nvidia_smi_log>";

    /** Any user can name a process, and so must not be able to spoil the document with the name. */
    private static final Pattern PROCESS_NAME = Pattern.compile("(?s)<process_name>.*?(?:</process_name>|\\z)");

    private static final Pattern UUID = Pattern.compile("[\\w-]{1,128}");
    private static final Pattern VERSION = Pattern.compile("\\d{1,9}(\\.\\d{1,9}){0,3}");
    private static final Pattern SHARES_HOST_MEMORY = Pattern.compile("\\b(GB10|Orin|Thor)\\b");

    private final Element report;

    private NvidiaXml(Element report) {
        this.report = report;
    }

    static boolean endsIn(String output) {
        return output.contains(END);
    }

    /** What precedes and follows the report, or all of it if there is no whole report. */
    static String around(String output) {
        int start = output.indexOf(ROOT);
        int end = output.lastIndexOf(END);
        return start < 0 || end < start ? output : output.substring(0, start) + output.substring(end + END.length());
    }

    static NvidiaXml parse(String output) throws ProbeException {
        if (!output.contains(ROOT)) {
            throw new ProbeException("wrote no XML report");
        }
        // Starting at the root leaves out the DTD, and any warning that was printed first.
        String document = PROCESS_NAME
                .matcher(output.substring(output.indexOf(ROOT)))
                .replaceAll(name -> NvidiaProcesses.markOf(name.group()));
        Element report = XmlReports.parse(document);
        Reading.requireFew(report.all("gpu")
                .mapToLong(gpu -> Math.max(1, MigSlices.in(gpu).size()))
                .sum());
        return new NvidiaXml(report);
    }

    String cudaVersion() {
        return Stream.of("cuda_version", "cuda_umd_version")
                .map(report::text)
                .filter(VERSION.asMatchPredicate())
                .findFirst()
                .orElse("");
    }

    boolean hasSlices() {
        return report.all("gpu").anyMatch(MigSlices::isOn);
    }

    /**
     * In the report's order, with its slices in the place of a card that has MIG on.
     *
     * @param listing names the slices, which the report does not
     */
    List<Card> cards(NvidiaListing listing) {
        List<Card> cards = new ArrayList<>();
        List<String> uuids = report.all("gpu").map(gpu -> gpu.text("uuid")).toList();
        for (Element gpu : report.all("gpu").toList()) {
            Card whole = whole(gpu, uuids);
            cards.addAll(MigSlices.isOn(gpu) && !whole.isLost() ? MigSlices.of(whole, gpu, listing) : List.of(whole));
        }
        return cards;
    }

    private static Card whole(Element gpu, List<String> allUuids) {
        String address = PciAddress.in(gpu.text("id"));
        String uuid = gpu.text("uuid");
        // To name it afresh could grant it twice.
        if (!UUID.matcher(uuid).matches()) {
            return Card.lost(
                    Vendors.NVIDIA, address, NvidiaHealth.fault(gpu).orElse("does not tell the driver its UUID"));
        }
        boolean unique = Collections.frequency(allUuids, uuid) == 1;
        String model = gpu.text("product_name");
        GpuDevice.Builder device = Card.device(
                        Vendors.NVIDIA,
                        unique ? uuid : uuid + "@" + gpu.text("id"),
                        model,
                        gpu.number("fb_memory_usage", "total"))
                .setSelector(unique ? uuid : "")
                .setUnifiedMemory(SHARES_HOST_MEMORY.matcher(model).find());

        GpuSample.Builder sample = GpuSample.newBuilder();
        gpu.number("fb_memory_usage", "used").ifPresent(sample::setUsedMemoryMb);
        gpu.number("utilization", "gpu_util").ifPresent(sample::setUtilizationPercent);
        gpu.number("temperature", "gpu_temp").ifPresent(sample::setTemperatureCelsius);
        NvidiaHealth.fault(gpu)
                .ifPresentOrElse(
                        sample::setFault, () -> NvidiaHealth.caution(gpu).ifPresent(sample::setUnread));
        NvidiaProcesses.addTo(sample, gpu, process -> true);
        return new Card(device, sample, address);
    }
}
