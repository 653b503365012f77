package io.berth.bench;

import io.berth.api.Units;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.api.v1.Ad;

/** The hardware of one simulated node. */
record NodeHardware(int cpuMillis, int memoryMb, int gpus, String gpuModel) {
    NodeRecord offer(String name) {
        NodeRecord.Builder offer = NodeRecord.newBuilder()
                .setName(name)
                .setId(name)
                .setRole("worker")
                .setBootId("boot")
                .setCpuMillis(cpuMillis)
                .setMemoryMb(memoryMb);
        Ad.Builder ad = Ad.newBuilder()
                .setName(name)
                .setCpuCores(cpuMillis / Units.WHOLE_CPU)
                .setTotalMemoryMb(memoryMb)
                .setGpuCount(gpus);
        for (int index = 0; index < gpus; index++) {
            offer.addGpus(GpuDevice.newBuilder()
                    .setId(name + "-gpu" + index)
                    .setIndex(index)
                    .setModel(gpuModel)
                    .setSlots(1));
            ad.addGpuModels(gpuModel);
        }
        return offer.setAd(ad).build();
    }
}
