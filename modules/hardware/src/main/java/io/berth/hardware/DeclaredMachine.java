package io.berth.hardware;

import io.berth.api.Units;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.api.v1.Ad;
import io.berth.config.DeclaredGpu;
import java.util.List;
import java.util.stream.IntStream;

/** What a machine that has not been seen yet would offer, if it is as declared and of this one's platform. */
public final class DeclaredMachine {
    private DeclaredMachine() {}

    public static List<GpuDevice> devices(List<DeclaredGpu> gpus) {
        List<Card> cards = new DeclaredGpus(gpus).read().cards();
        return IntStream.range(0, cards.size())
                .mapToObj(index -> cards.get(index).device().toBuilder()
                        .setIndex(index)
                        .setSlots(1)
                        .build())
                .toList();
    }

    public static NodeRecord.Builder offer(int cpus, int memoryMb, List<GpuDevice> gpus) {
        Ad.Builder ad = Ad.newBuilder()
                .setOs(Host.os())
                .setArchitecture(Host.architecture())
                .setCpuCores(cpus)
                .setTotalMemoryMb(memoryMb)
                .setGpuCount(gpus.size())
                .setGpuVendor(gpus.isEmpty() ? "" : gpus.get(0).getVendor());
        gpus.forEach(gpu -> ad.addGpuModels(gpu.getModel()).addGpuMemoryMb(gpu.getMemoryMb()));
        return NodeRecord.newBuilder()
                .setAd(ad)
                .setCpuMillis(cpus * Units.WHOLE_CPU)
                .setMemoryMb(memoryMb)
                .addAllGpus(gpus);
    }
}
