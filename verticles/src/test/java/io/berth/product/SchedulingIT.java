package io.berth.product;

import static io.berth.product.Machine.NAME;
import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SchedulingIT extends SharedNode {
    @Test
    void twelveJobsOnFourGpusNeverShareOneAndUseAllFour() throws Exception {
        // mkdir fails, and with it the job, if another job holds the card.
        String job = "set -e; mkdir card-$CUDA_VISIBLE_DEVICES; echo $CUDA_VISIBLE_DEVICES >>cards; " + gate("twelve")
                + "; sleep 0.2; rmdir card-$CUDA_VISIBLE_DEVICES";
        List<String> command = new ArrayList<>(List.of("wait"));
        for (int i = 0; i < 12; i++) {
            command.add(machine.submit("--gpus", "1", job));
        }
        assertThat(machine.list("gpus"))
                .extracting(gpu -> gpu.getJsonArray("holders").getJsonObject(0).getString("job"))
                .containsExactlyElementsOf(command.subList(1, 5));
        assertThat(machine.list("jobs", "-s", "queued"))
                .hasSize(8)
                .allMatch(waiting -> waiting.getString("reason").equals("waiting for 1 GPU (0 of 4 free) on " + NAME));

        machine.open("twelve");

        machine.berth(command.toArray(String[]::new)).succeeds();
        assertThat(Files.readAllLines(machine.directory.resolve("cards")))
                .hasSize(12)
                .containsOnly("0", "1", "2", "3");
    }

    @Test
    void bindingNamesTheGrantWhateverTheCallersShellHeld() {
        String holder = machine.submit("--gpus", "1", gate("binding"));
        Map<String, String> shell = Map.of("CUDA_VISIBLE_DEVICES", "0");
        String show = "echo \"[${CUDA_VISIBLE_DEVICES-unset}] [$BERTH_GPU_IDS]\"";

        assertThat(machine.berth(shell, "run", "--gpus", "1", show).succeeds().stdout())
                .isEqualTo("[1] [1]\n");
        assertThat(machine.berth(shell, "run", "--gpus", "3", "echo $CUDA_VISIBLE_DEVICES $CUDA_DEVICE_ORDER")
                        .succeeds()
                        .stdout())
                .isEqualTo("1,2,3 PCI_BUS_ID\n");
        assertThat(machine.berth(shell, "run", show).succeeds().stdout()).isEqualTo("[] []\n");

        machine.open("binding");
        machine.berth("wait", holder).succeeds();
    }

    @Test
    void priorityThenAgeAndAJobThatFitsGoesPast() {
        machine.submit("--memory", "8G", gate("order"));
        String old = machine.submit("--memory", "5G", "echo old >>started");
        String young = machine.submit("--memory", "6G", "echo young >>started");
        String urgent = machine.submit("--memory", "7G", "-p", "1", "echo urgent >>started");
        machine.berth("run", "echo small >>started").succeeds();

        machine.open("order");

        machine.berth("wait", old, young, urgent).succeeds();
        assertThat(machine.directory.resolve("started")).hasContent("small\nurgent\nold\nyoung");
    }

    @Test
    void jobTooLargeForAnyNodeIsAcceptedWithBothNumbers() {
        Run submit = machine.berth("submit", "--gpus", "9", "true").succeeds();
        String id = submit.stdout().strip();

        assertThat(submit.stderr()).contains("warning", "needs 9 GPUs, and the largest node has 4");
        assertThat(machine.job(id).getString("reason")).contains("9 GPUs", "has 4");
        assertThat(machine.berth("wait", id, "--timeout", "1s").exits(1).stderr())
                .contains(id);
        assertThat(machine.berth("jobs", "cancel", id).succeeds().stdout()).contains("CANCELLED");
    }

    @Test
    void requirementsSeeTheAdAndTyposAreRefused() {
        machine.berth(
                        "run",
                        "--require",
                        "ad.labels.rack == 'a1' && ad.gpu_count >= 4 && ad.name == '" + NAME + "'",
                        "true")
                .succeeds();

        machine.berth("submit", "--require", "ad.gpu_cout > 1", "true")
                .isRefused("BAD_REQUIREMENT", "column 4", "'gpu_count'");
    }

    @Test
    void taschFormPrintsWhatItsScriptsParse() {
        String output = machine.berth(
                        "jobs", "submit", "ad.cpu_cores >= 1.0", "echo $A$B", "-e", "A=1,B=2", "-u", "lab")
                .succeeds()
                .stdout();
        String id = output.lines()
                .filter(line -> line.contains("ID:"))
                .findFirst()
                .orElseThrow()
                .strip()
                .split("\\s+", -1)[1];

        assertThat(machine.awaitEnd(id).getString("user")).isEqualTo("lab");
        assertThat(machine.berth("jobs", "logs", id).succeeds().stdout()).isEqualTo("12\n");
        assertThat(machine.berth("jobs", "-u", "lab")
                        .succeeds()
                        .stdout()
                        .lines()
                        .skip(2))
                .singleElement()
                .asString()
                .matches(id + "\\s+COMPLETED\\s.*");
    }

    @Test
    void nodeShowsItsAd() {
        JsonObject node = machine.list("nodes").get(0);

        assertThat(node.getMap())
                .containsAllEntriesOf(Map.of("name", NAME, "role", "both", "state", "READY", "leader", true));
        assertThat(node.getJsonObject("ad").getMap())
                .containsAllEntriesOf(Map.of("os", "linux", "cpu_cores", 16, "total_memory_mb", 8192, "gpu_count", 4));
    }

    @Test
    void badRequestsNameTheCause() {
        machine.berth("status", "999999").isRefused("NOT_FOUND", "no job 999999");
        machine.berth("logs", "999999", "-f").isRefused("NOT_FOUND");
        machine.berth("submit", "echo", "x".repeat(100_000), "y".repeat(100_000), "z".repeat(100_000))
                .isRefused("TOO_LARGE", "262144");
        assertThat(machine.berth("submit", "--memory", "lots", "true").exits(2).stderr())
                .contains("--memory", "lots");
    }
}
