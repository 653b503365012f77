package io.berth.verticles.worker;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.Units;
import io.berth.api.bus.Launch;
import io.berth.api.bus.Rendezvous;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.JobSpec;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.NodeSample;
import io.berth.api.v1.Ad;
import io.berth.hardware.Machine;
import io.berth.runner.logs.LogFiles;
import io.berth.runner.wire.ProcessSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A Linux node with three cards of 24 GiB, and launches for it. */
final class Fixtures {
    static final List<GpuDevice> GPUS = List.of(gpu(0, "nvidia"), gpu(1, "nvidia"), gpu(2, "nvidia"));
    static final Machine.Snapshot MACHINE = machine(GPUS, GPUS);
    static final ProcessSpecs SPECS = new ProcessSpecs(
            new LogFiles(Path.of("/berth/logs")),
            Path.of("/berth/work"),
            Duration.ofSeconds(10),
            Map.of("PATH", "/node/bin", "BERTH_TOKEN", "secret"));

    private Fixtures() {}

    static GpuDevice gpu(int index, String vendor) {
        return GpuDevice.newBuilder()
                .setId("card-" + index)
                .setIndex(index)
                .setVendor(vendor)
                .setMemoryMb(24_576)
                .build();
    }

    static Machine.Snapshot machine(List<GpuDevice> offered, List<GpuDevice> installed) {
        NodeRecord node = NodeRecord.newBuilder()
                .setName("n1")
                .setAd(Ad.newBuilder().setOs("linux"))
                .addAllGpus(offered)
                .build();
        return new Machine.Snapshot(node, NodeSample.getDefaultInstance(), installed);
    }

    static GpuShare whole(int index) {
        return share(index, Units.WHOLE_GPU);
    }

    static GpuShare share(int index, int millionths) {
        return GpuShare.newBuilder()
                .setGpuId("card-" + index)
                .setIndex(index)
                .setMillionths(millionths)
                .build();
    }

    static Launch rank(long job, int rank, int port, GpuShare... gpus) {
        return launch(job, gpus).toBuilder()
                .setId(Ids.attempt(job, rank, 1))
                .setRendezvous(Rendezvous.newBuilder()
                        .addAllHosts(List.of("10.0.0.1", "10.0.0.2", "10.0.0.3"))
                        .setPort(port))
                .build();
    }

    static List<String> variablesOf(ProcessSpec process) {
        return process.getEnvironmentList().stream()
                .map(ByteString::toStringUtf8)
                .toList();
    }

    static Launch launch(long job, GpuShare... gpus) {
        return Launch.newBuilder()
                .setMayFallBack(true)
                .setId(Ids.attempt(job, 0, 1))
                .setGrant(Grant.newBuilder().addAllGpus(List.of(gpus)))
                .setSpec(JobSpec.newBuilder().addArgv(ByteString.copyFromUtf8("true")))
                .build();
    }
}
