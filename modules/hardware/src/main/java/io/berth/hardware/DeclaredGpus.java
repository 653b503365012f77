package io.berth.hardware;

import io.berth.api.records.GpuDevice;
import io.berth.config.DeclaredGpu;
import java.util.List;
import java.util.stream.IntStream;

/** The GPUs that the settings declare, taken on trust and never measured. */
final class DeclaredGpus implements GpuProbe {
    private final GpuReport report;

    DeclaredGpus(List<DeclaredGpu> declared) {
        this.report = GpuReport.unmeasured(IntStream.range(0, declared.size())
                .mapToObj(index -> device(index, declared.get(index)))
                .toList());
    }

    @Override
    public GpuReport read() {
        return report;
    }

    private static GpuDevice device(int index, DeclaredGpu declared) {
        GpuDevice.Builder device = GpuDevice.newBuilder()
                .setId("declared-" + index)
                .setIndex(index)
                .setVendor(declared.vendor())
                .setModel(declared.model().isEmpty() ? "Unknown" : declared.model());
        declared.memoryMb().ifPresent(mebibytes -> device.setMemoryMb(Math.toIntExact(mebibytes)));
        return device.build();
    }
}
