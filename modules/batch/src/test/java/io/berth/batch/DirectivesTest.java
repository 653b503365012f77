package io.berth.batch;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.config.BatchKind;
import io.berth.config.BatchSite;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class DirectivesTest {
    private static final BatchRequest PILOT =
            new BatchRequest(8, OptionalLong.of(14_336), 2, Duration.ofHours(100), "");
    private static final BatchRequest PINNED = new BatchRequest(3, OptionalLong.empty(), 0, Duration.ZERO, "gpu-10");

    @Test
    void eachDialectAsksForOneMachineAndPutsTheSitesLinesLast() {
        BatchSite site = new BatchSite("long", "physics", List.of("-W umask=022"));

        assertThat(directives(BatchKind.PBS, site, PILOT)).isEqualTo("""
                #PBS -l select=1:ncpus=8:mem=14336mb:ngpus=2
                #PBS -l walltime=100:00:00
                #PBS -q long
                #PBS -A physics
                #PBS -r n
                #PBS -m n
                #PBS -W umask=022
                """);
        assertThat(directives(BatchKind.TORQUE, site, PILOT))
                .startsWith("#PBS -l nodes=1:ppn=8:gpus=2\n#PBS -l mem=14336mb\n");
    }

    @Test
    void placeholderIsPinnedToItsNodeAndAsksForNothingElse() {
        assertThat(directives(BatchKind.PBS, FakeCommands.NO_SITE, PINNED))
                .startsWith("#PBS -l select=1:ncpus=3:host=gpu-10\n#PBS -r n");
        assertThat(directives(BatchKind.TORQUE, FakeCommands.NO_SITE, PINNED))
                .startsWith("#PBS -l nodes=gpu-10:ppn=3\n#PBS -r n");
        assertThat(directives(BatchKind.SLURM, FakeCommands.NO_SITE, PINNED))
                .contains("--nodelist=gpu-10")
                .doesNotContain("--time", "--mem", "--gres");
    }

    @Test
    void sitesOwnRequestReplacesItsRival() {
        assertThat(directives(BatchKind.SLURM, site("--mem-per-cpu=2G", "--gpus-per-node=a100:2"), PILOT))
                .doesNotContain("--mem=", "--gres");
        assertThat(directives(BatchKind.PBS, site("-lselect=1:ncpus=8:model=sky"), PILOT))
                .containsOnlyOnce("select=");
        assertThat(directives(BatchKind.TORQUE, site("-l nodes=1:ppn=8:fat,walltime=1:00:00"), PILOT))
                .containsOnlyOnce("nodes=")
                .containsOnlyOnce("walltime=");
    }

    private static BatchSite site(String... directives) {
        return new BatchSite("", "", List.of(directives));
    }

    private static String directives(BatchKind kind, BatchSite site, BatchRequest request) {
        return BatchSystem.of(kind, site, "ann", new FakeCommands()).directives(request);
    }
}
