package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.objects;
import static io.berth.product.StandInNvidiaSmi.sliceUuid;
import static io.berth.product.StandInNvidiaSmi.uuid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One node finds three vendors' cards through stand-ins for their tools. */
@Lengthy
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DetectionIT {
    private static final String NO_INTEL = "!level_zero:*;!opencl:gpu";
    private static final String SHOW =
            "echo \"$BERTH_GPU_IDS|$CUDA_VISIBLE_DEVICES|$HIP_VISIBLE_DEVICES|$ONEAPI_DEVICE_SELECTOR|$ROCR_VISIBLE_DEVICES\"";

    private Machine machine;
    private StandInNvidiaSmi nvidia;

    @BeforeAll
    void startNode(@TempDir Path directory) {
        machine = new Machine(directory).configure("cpus: 8");
        nvidia = new StandInNvidiaSmi(machine, 3);
        nvidia.name(0, "Slow Card");
        nvidia.name(1, "Fast Card");
        nvidia.nvlink(0, 2);
        install("rocm-smi", """
                echo '{"card0": {"PCI Bus": "0000:83:00.0", "Card series": "MI210", "VRAM Total Memory (B)": "68719476736"},
                       "card1": {"PCI Bus": "0000:84:00.0", "Card series": "MI210", "VRAM Total Memory (B)": "68719476736"},
                       "card2": {"PCI Bus": "0000:85:00.0", "Card series": "MI210", "VRAM Total Memory (B)": "68719476736"},
                       "system": {"Driver version": "6.8.5"}}'""");
        install("amd-smi", "echo 'Unable to find the library'; exit 3");
        install("xpu-smi", """
                [ "$*" = 'discovery -j' ] &&
                echo '{"device_list": [{"device_id": 0, "device_name": "Arc A770", "pci_bdf_address": "0000:03:00.0"}]}'""");
        machine.berth(shell(), "start", "--detach").succeeds();
    }

    @AfterAll
    void stopNode() {
        machine.close();
    }

    @Test
    void hardwareSaysWhatWasFoundByWhichProbeAndWhyOneFailed() {
        JsonObject found = new JsonObject(
                machine.berth(shell(), "hardware", "--json").succeeds().stdout());
        List<JsonObject> gpus = objects(found.getJsonArray("gpus"));

        assertThat(gpus)
                .map(
                        gpu -> gpu.getInteger("index"),
                        gpu -> gpu.getString("model"),
                        gpu -> gpu.getInteger("memory_mb"),
                        gpu -> gpu.getString("probe"))
                .containsExactly(
                        tuple(0, "Slow Card", 24576, "nvidia-smi"),
                        tuple(1, "Fast Card", 24576, "nvidia-smi"),
                        tuple(2, StandInNvidiaSmi.MODEL, 24576, "nvidia-smi"),
                        tuple(4, "MI210", 65536, "rocm-smi"),
                        tuple(5, "MI210", 65536, "rocm-smi"),
                        tuple(6, "Arc A770", null, "xpu-smi"));
        assertThat(gpus.get(0).getJsonObject("links").getMap()).containsOnlyKeys(uuid(2));
        assertThat(found.getJsonObject("ad").getMap())
                .containsEntry("os", "linux")
                .containsEntry("gpu_count", 6)
                .containsEntry("cuda_version", "12.4")
                .containsEntry("rocm_version", "6.8.5");
        assertThat(machine.berth(shell(), "hardware").succeeds().stdout())
                .containsPattern("amd-smi +FAILED +exited with code 3 \\(Unable to find the library\\)")
                .containsPattern("3 +amd .* is hidden by the inherited ROCR_VISIBLE_DEVICES=1,2")
                .containsPattern("Arc A770 +unknown");
    }

    @Test
    void jobLandsOnTheCardThatWasGrantedWhateverItsSpeedAndMinorNumber() {
        assertThat(run("--gpus", "Fast:1", "echo $CUDA_VISIBLE_DEVICES $CUDA_DEVICE_ORDER"))
                .isEqualTo("1 PCI_BUS_ID");
    }

    @Test
    void jobSeesNoCardOfAnyVendorThatItWasNotGranted() {
        assertThat(run("--force-gpus", "2", SHOW)).isEqualTo("2|2|-1|" + NO_INTEL + "|");
        assertThat(run("--force-gpus", "5", SHOW)).isEqualTo("5||2|" + NO_INTEL + "|");
        assertThat(run("--force-gpus", "6", SHOW)).isEqualTo("6||-1|level_zero:0|");
        assertThat(run(SHOW)).isEqualTo("||-1|" + NO_INTEL + "|");
    }

    @Test
    void nodeKeepsToTheMaskThatItWasStartedWith() {
        assertThat(machine.list("gpus")).map(gpu -> gpu.getInteger("index")).containsExactly(0, 1, 2, 4, 5, 6);
    }

    @Test
    void slicesAreOfferedByUuidAndTheirCardIsNot() {
        List<String> whole = ids();
        nvidia.slice(2, 2);
        try {
            eventually(() -> ids().contains(sliceUuid(2, 1)));

            assertThat(ids()).contains(sliceUuid(2, 0)).doesNotContain(uuid(2));
            assertThat(run("--gpus", "1g.5gb:1", "echo $CUDA_VISIBLE_DEVICES")).isIn(sliceUuid(2, 0), sliceUuid(2, 1));
            assertThat(run("--force-gpus", "1", "echo $CUDA_VISIBLE_DEVICES")).isEqualTo(uuid(1));
        } finally {
            nvidia.slice(2, 0);
        }
        eventually(() -> ids().equals(whole));
    }

    @Test
    void cpuAffinityLimitsWhatIsOffered() {
        String firstCpu = "$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//')";
        Run hardware = machine.shell("BERTH_HOME=unconfigured taskset -c " + firstCpu + " \"$BERTH\" hardware --json");

        assertThat(new JsonObject(hardware.succeeds().stdout())
                        .getJsonObject("ad")
                        .getInteger("cpu_cores"))
                .isEqualTo(1);
    }

    private Map<String, String> shell() {
        Map<String, String> variables = new HashMap<>(nvidia.variables());
        variables.put("ROCR_VISIBLE_DEVICES", "1,2");
        return variables;
    }

    private String run(String... arguments) {
        String[] command = Stream.concat(Stream.of("run"), Stream.of(arguments)).toArray(String[]::new);
        return machine.berth(shell(), command).succeeds().stdout().strip();
    }

    private List<String> ids() {
        return machine.list("gpus").stream().map(gpu -> gpu.getString("id")).toList();
    }

    private void install(String tool, String script) {
        assertThat(machine.write("bin/" + tool, "#!/bin/sh\n" + script + "\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
    }
}
