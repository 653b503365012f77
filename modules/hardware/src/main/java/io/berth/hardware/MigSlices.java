package io.berth.hardware;

import io.berth.api.records.GpuProcess;
import io.berth.api.records.GpuSample;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Turns a card that has MIG on into its slices, which are all that a job can use of it. Pure. */
final class MigSlices {
    private static final String GPU_INSTANCE = "gpu_instance_id";
    private static final String COMPUTE_INSTANCE = "compute_instance_id";
    private static final String NO_SLICES = "has MIG on, but no slices";

    private MigSlices() {}

    /** For a slice, and for a card that has yet to be cut into any. */
    static boolean isOn(Card card) {
        return card.isSlice() || card.sample().getUnread().equals(NO_SLICES);
    }

    static boolean isOn(Element gpu) {
        return gpu.text("mig_mode", "current_mig").equals("Enabled");
    }

    static List<Element> in(Element gpu) {
        return gpu.at("mig_devices").all("mig_device").toList();
    }

    static List<Card> of(Card whole, Element gpu, NvidiaListing listing) {
        List<Element> slices = in(gpu);
        if (slices.isEmpty()) {
            return List.of(whole.unread(NO_SLICES));
        }
        return slices.stream().map(slice -> slice(whole, gpu, slice, listing)).toList();
    }

    private static Card slice(Card whole, Element gpu, Element slice, NvidiaListing listing) {
        Optional<NvidiaListing.Slice> listed =
                listing.slice(gpu.text("uuid"), slice.number("index").orElse(-1));
        // CUDA also knows a slice by this older name.
        String uuid = listed.map(NvidiaListing.Slice::uuid)
                .orElse("MIG-" + gpu.text("uuid") + "/" + slice.text(GPU_INSTANCE) + "/"
                        + slice.text(COMPUTE_INSTANCE));
        String model = whole.device().getModel() + " MIG "
                + listed.map(NvidiaListing.Slice::profile).orElse("");

        // The compute instances of one GPU instance each report the whole of the memory that they share.
        int sharers = (int) in(gpu).stream()
                .filter(other -> agree(GPU_INSTANCE, slice, other))
                .count();
        OptionalInt memoryMb = slice.number("fb_memory_usage", "total").stream()
                .map(total -> total / sharers)
                .findFirst();

        GpuSample.Builder sample = whole.sample().toBuilder()
                .clearUsedMemoryMb()
                .clearUtilizationPercent()
                .clearProcesses()
                .clearGraphicsMemoryMb();
        NvidiaProcesses.addTo(
                sample, gpu, process -> agree(GPU_INSTANCE, slice, process) && agree(COMPUTE_INSTANCE, slice, process));
        if (sharers == 1) {
            slice.number("fb_memory_usage", "used").ifPresent(sample::setUsedMemoryMb);
        } else {
            sample.setUsedMemoryMb(sample.getProcessesList().stream()
                    .mapToInt(GpuProcess::getMemoryMb)
                    .reduce(0, Numbers::add));
        }
        return new Card(
                Card.device(whole.vendor(), uuid, model, memoryMb)
                        .setSelector(uuid)
                        .setParent(whole.id()),
                sample,
                whole.address());
    }

    private static boolean agree(String field, Element one, Element other) {
        return one.text(field).equals(other.text(field));
    }
}
