package io.berth.bench.speed;

import java.nio.file.Path;
import java.util.Optional;

/** A one-node Slurm on loopback, tuned for throughput by scripts/slurm-up. */
final class Slurm {
    private final Stage stage;
    private final Path directory;

    private Slurm(Stage stage, int slots) {
        this.stage = stage;
        this.directory = stage.directory().resolve("slurm");
        Program tool = stage.program(Stage.CHECKOUT.resolve("scripts/slurm-up").toString())
                .where("SLURM_UP_CPUS", Integer.toString(slots))
                .where("SLURM_UP_PORT", Integer.toString(Stage.freePort()))
                .where("SLURM_UP_NODE_PORT", Integer.toString(Stage.freePort()))
                .where("SLURM_UP_TUNED", "yes");
        stage.onClose(() -> tool.with("down", directory.toString()).run());
        tool.with("up", directory.toString()).run();
        // For its first seconds the controller schedules nothing.
        command("sbatch", "--wait", "--output=/dev/null", "--wrap=true").run();
    }

    /** Empty if it is not installed, or left out. */
    static Optional<Slurm> start(Stage stage, int slots) {
        return stage.peer("sbatch").map(found -> new Slurm(stage, slots));
    }

    Program command(String... words) {
        return stage.program(words)
                .where("SLURM_CONF", directory.resolve("slurm.conf").toString());
    }

    /** One sbatch after another, from a shell. */
    void submitHeld(int jobs) {
        Path script = stage.write("true.sh", "#!/bin/true\n");
        command(
                        "bash",
                        "-ec",
                        "for ((i = 0; i < $1; i++)); do sbatch --hold --quiet \"$0\"; done",
                        script.toString(),
                        Integer.toString(jobs))
                .run();
    }

    void cancelAll() {
        command("scancel", "--partition=main").run();
        awaitIdle();
    }

    void awaitIdle() {
        Stage.await("Slurm is idle", () -> command("squeue", "--noheader").run().isEmpty());
    }
}
