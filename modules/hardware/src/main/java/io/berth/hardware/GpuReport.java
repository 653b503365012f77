package io.berth.hardware;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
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

    /** The same cards, since jobs may hold them, but with their use unknown. */
    GpuReport failing(String sentence) {
        return new GpuReport(devices, unmeasured(devices).samples(), cudaVersion, sentence);
    }
}
