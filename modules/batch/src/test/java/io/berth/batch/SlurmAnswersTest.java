package io.berth.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.config.BatchKind;
import io.berth.config.BatchSite;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The answers that a Slurm of one node cannot be made to give. */
class SlurmAnswersTest {
    private static final String LIST = " --noheader --all --format=" + Squeue.FORMAT + " --states=all --user=ann";

    private final FakeCommands commands = new FakeCommands();

    @Test
    void jobOnAnotherClusterIsLookedForAndCancelledThere() throws BatchException {
        BatchSystem slurm = new Slurm(new BatchSite("", "", List.of("-M gpu")), "ann", commands);
        commands.on("sbatch --parsable --job-name=a --output=log job.sh", "Your budget is 80% used\n12;gpu\n")
                .on(
                        "squeue --clusters=gpu" + LIST,
                        "CLUSTER: gpu\n12|PENDING|8|ReqNodeNotAvail, Reserved for maintenance|a|b\n")
                .on("scancel --clusters=gpu 12", "");

        assertThat(slurm.submit("a", Path.of("/x/job.sh"), "log")).isEqualTo("12");
        assertThat(slurm.status(Set.of("12")).values())
                .containsExactly(
                        new BatchJob("12", "a|b", BatchState.WAITING, "ReqNodeNotAvail, Reserved for maintenance"));
        slurm.cancel("12");
    }

    @Test
    void stateOfANewerSlurmIsUnknown() throws BatchException {
        commands.on("squeue" + LIST, "12|EXPEDITING|8|None|a\n");

        assertThat(commands.as(BatchKind.SLURM).status(Set.of("12")).get("12").state())
                .isEqualTo(BatchState.UNKNOWN);
    }

    @Test
    void damagedRowEndsNoJob() throws BatchException {
        commands.on("squeue" + LIST, "11|RUNNING|8|None|a\n12|RUNN");

        assertThat(commands.as(BatchKind.SLURM).status(Set.of("12")).get("12").state())
                .isEqualTo(BatchState.UNKNOWN);
    }

    @Test
    void complaintIsNotAnEmptyQueueWhateverTheExitCode() {
        commands.on("squeue" + LIST, "squeue is disabled during maintenance\n");
        assertThatThrownBy(() -> commands.as(BatchKind.SLURM).status(Set.of("12")))
                .hasMessageContaining("disabled during maintenance");

        commands.on("squeue" + LIST, 0, "", "squeue: error: Invalid user: ann\n");
        assertThatThrownBy(() -> commands.as(BatchKind.SLURM).status(Set.of("12")))
                .hasMessageContaining("Invalid user: ann");
    }
}
