package io.berth.hardware;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import io.berth.config.GpuOffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What one probe found.
 *
 * @param devices by index
 * @param samples one for each device, in the same order
 * @param cudaVersion empty if unknown
 * @param problem a sentence if the GPUs could not be read, else empty
 */
record GpuReport(List<GpuDevice> devices, List<GpuSample> samples, String cudaVersion, String problem) {
    static final GpuReport NONE = unmeasured(List.of());

    GpuReport {
        devices = List.copyOf(devices);
        samples = List.copyOf(samples);
    }

    static GpuReport unmeasured(List<GpuDevice> devices) {
        List<GpuSample> samples = devices.stream()
                .map(device -> GpuSample.newBuilder().setGpuId(device.getId()).build())
                .toList();
        return new GpuReport(devices, samples, "", "");
    }

    /** Only the allowed cards, each with its slots and still with its own index. */
    GpuReport offered(GpuOffer offer) {
        List<GpuDevice> allowed = new ArrayList<>();
        List<GpuSample> theirSamples = new ArrayList<>();
        for (int position = 0; position < devices.size(); position++) {
            GpuDevice device = devices.get(position);
            if (offer.allows(device.getIndex())) {
                allowed.add(device.toBuilder()
                        .setSlots(offer.slots(device.getIndex()))
                        .build());
                theirSamples.add(samples.get(position));
            }
        }
        return new GpuReport(allowed, theirSamples, cudaVersion, problem);
    }

    /** The same cards, since jobs may hold them, but with their use unknown. */
    GpuReport failing(String sentence) {
        return new GpuReport(devices, unmeasured(devices).samples(), cudaVersion, sentence);
    }
}
