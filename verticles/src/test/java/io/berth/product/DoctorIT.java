package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorIT {
    @TempDir
    Path directory;

    @Test
    void aWorkerMeasuresItsClusterAndThenSaysWhatBroke() {
        try (Lab lab = new Lab(directory, Lab.LOOPBACK)) {
            Machine master = lab.found("master", 1);
            Machine worker = lab.join(2, lab.invite(1, "worker"));
            StandInNvidiaSmi tool = new StandInNvidiaSmi(worker, 2);
            lab.start(1, 2);
            lab.awaitReady(2, 1, 2);

            assertThat(findings(
                            worker.berth(tool.variables(), "doctor", "--json").succeeds()))
                    .anyMatch(line -> line.contains("reachability: n2 reaches 1 other node"))
                    .anyMatch(line -> line.startsWith("ok clocks: Every clock is within"))
                    .contains("ok gpus: This machine has 2 GPUs, and none is sick.");

            master.killDaemon();
            tool.askForReset(1);

            assertThat(findings(
                            worker.berth(tool.variables(), "doctor", "--json").exits(1)))
                    .anyMatch(line -> line.startsWith("failed reachability: The master at"))
                    .anyMatch(line -> line.startsWith("failed gpus: GPU 1"));
        }
    }

    private static List<String> findings(Run doctor) {
        return Machine.objects(new JsonObject(doctor.stdout()).getJsonArray("findings")).stream()
                .map(finding -> finding.getString("level") + " " + finding.getString("check") + ": "
                        + finding.getString("detail"))
                .toList();
    }
}
