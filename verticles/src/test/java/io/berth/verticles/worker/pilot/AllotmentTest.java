package io.berth.verticles.worker.pilot;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.bus.PilotTicket;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.NodeSample;
import io.berth.hardware.Capacity;
import io.berth.hardware.Machine;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AllotmentTest {
    private static final Instant BEGAN = Instant.ofEpochSecond(1_800_000_000);

    private final PilotTicket.Builder ticket = PilotTicket.newBuilder().setName("hpc-1");
    private Capacity found = new Capacity(1, "", 512, "");

    @Test
    void offersTheLesserOfWhatWasAskedAndWhatWasGranted() {
        ticket.setCpuMillis(8000).setMemoryMb(4096);

        assertThat(sizes("slurm", Map.of("SLURM_CPUS_ON_NODE", "2", "SLURM_MEM_PER_CPU", "500")))
                .isEqualTo("2.000 1000M");
        assertThat(sizes("slurm", Map.of("SLURM_CPUS_ON_NODE", "64", "SLURM_MEM_PER_NODE", "0")))
                .isEqualTo("8.000 4096M");
        assertThat(sizes("pbs", Map.of("NCPUS", "3", "SLURM_MEM_PER_NODE", "10")))
                .isEqualTo("3.000 4096M");
        assertThat(sizes("torque", Map.of("PBS_NUM_PPN", "5", "NCPUS", "1"))).isEqualTo("5.000 4096M");
    }

    @Test
    void offersNoMoreThanItIsConfinedTo() {
        ticket.setCpuMillis(8000).setMemoryMb(4096);
        assertThat(sizes("ssh", Map.of())).isEqualTo("8.000 4096M");

        found = new Capacity(2, "the CPU affinity allows this much of 64", 512, "a cgroup allows this much of 1 TiB");
        assertThat(sizes("ssh", Map.of())).isEqualTo("2.000 512M");
    }

    @Test
    void leavesAMarginBeforeTheEarlierEnd() {
        InheritedVariables silent = new InheritedVariables("slurm", Map.of());
        assertThat(Allotment.timeToLeave(ticket.build(), silent, BEGAN)).isEmpty();

        ticket.setWalltimeMs(3_600_000);
        assertThat(Allotment.timeToLeave(ticket.build(), silent, BEGAN)).contains(BEGAN.plusSeconds(3570));
        InheritedVariables shortened = new InheritedVariables("slurm", Map.of("SLURM_JOB_END_TIME", "1800000100"));
        assertThat(Allotment.timeToLeave(ticket.build(), shortened, BEGAN)).contains(BEGAN.plusSeconds(90));
    }

    @Test
    void offersNoMoreCardsThanWereAskedForAndThoseThatTorqueLists(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("gpus"), "node-gpu-7-gpu3\nnode-gpu-7-gpu1\n");
        InheritedVariables torque = new InheritedVariables("torque", Map.of("PBS_GPUFILE", file.toString()));

        assertThat(gpus(2, torque, 4, "")).isEqualTo("{\"gpu_allow\":[1,3]}");
        assertThat(gpus(1, new InheritedVariables("ssh", Map.of()), 4, "")).isEqualTo("{\"gpu_allow\":[0]}");
        assertThat(gpus(0, new InheritedVariables("slurm", Map.of()), 4, "")).isEqualTo("{\"gpu_allow\":[]}");
    }

    @Test
    void declaredCardsAreTakenOnTrustOnlyWhereNoToolFails() {
        InheritedVariables masked = new InheritedVariables("slurm", Map.of("CUDA_VISIBLE_DEVICES", "1"));

        assertThat(gpus(1, masked, 0, "")).isEqualTo("{\"gpu_allow\":[1],\"gpus\":[{},{}]}");
        assertThat(gpus(1, masked, 0, "nvidia-smi hangs")).isEqualTo("{}");
        assertThat(gpus(1, new InheritedVariables("ssh", Map.of()), 0, "nvidia-smi hangs"))
                .isEqualTo("{\"gpu_allow\":[0]}");
    }

    @Test
    void jobsGetTheSitesVariablesAndNoneOfThePilotsOwn() {
        Map<String, String> variables = Stream.of(
                        "PATH",
                        "SLURM_CONF",
                        "PBS_SERVER",
                        "SLURM_PROCID",
                        "SLURMD_NODENAME",
                        "PBS_NODEFILE",
                        "NCPUS",
                        "PMI_RANK",
                        "OMP_NUM_THREADS")
                .collect(Collectors.toMap(name -> name, name -> "1"));

        assertThat(new InheritedVariables("pbs", variables).forJobs())
                .containsOnlyKeys("PATH", "SLURM_CONF", "PBS_SERVER");
    }

    private String sizes(String kind, Map<String, String> variables) {
        JsonObject config = Allotment.sizes(ticket.build(), new InheritedVariables(kind, variables), found);
        return config.getString("cpus") + " " + config.getString("memory");
    }

    private static String gpus(int asked, InheritedVariables job, int installed, String problem) {
        List<GpuDevice> cards = IntStream.range(0, installed)
                .mapToObj(index -> GpuDevice.newBuilder().setIndex(index).build())
                .toList();
        Machine.Snapshot found = new Machine.Snapshot(
                NodeRecord.newBuilder().addAllGpus(cards).build(),
                NodeSample.newBuilder().setGpuProblem(problem).build(),
                cards);
        return Allotment.gpus(Collections.nCopies(asked, GpuDevice.getDefaultInstance()), job, found)
                .encode();
    }
}
