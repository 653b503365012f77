package io.berth.batch.script;

import static io.berth.testing.Guard.promptly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.Limits;
import io.berth.api.bus.Launch;
import io.berth.api.records.JobSpec;
import io.berth.api.v1.ArrayRange;
import io.berth.api.v1.CallerContext;
import io.berth.api.v1.SubmitRequest;
import io.berth.testing.Damage;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** A node reads these for anyone who may submit, so each gives a sane job or a refusal, and soon. */
@PropertyDefaults(tries = 300, shrinking = ShrinkingMode.OFF)
class ScriptsFuzzTest {
    @Provide
    Arbitrary<String> scripts() {
        return Damage.toText(
                "#!/bin/bash -l\n#SBATCH -N 2-4 -n 4 -c 3 --gres=gpu:a100:2 --mem-per-cpu=1.5G\n#SBATCH -t 1-02:03:04 --signal=B:USR1@90\nsrun a \\\n b\n",
                "#SBATCH --ntasks-per-node=2 --gpus-per-node=4 --cpus-per-gpu=2 --mem-per-gpu=8G -w g[08-09] -x h[1,3]\ntrue\n",
                "#SBATCH --gpus=8 --gpus-per-task=2 --ntasks-per-gpu=1 --begin=now+2hours -d afterok:1:2,afterany:3\ntrue\n",
                "\ufeff#SBATCH -a 0-18:2%5 -o ~/$A/%x-%3a.out -D ${B} --export=\"ALL,X='a,b'\" -J 'a b' # why\r\ntrue\r\n",
                "#PBS -l select=2:ncpus=8:ngpus=1:mem=64gb:mpiprocs=4:ompthreads=2+1:ncpus=8:ngpus=1:mem=64gb:mpiprocs=4:ompthreads=2 -l place=pack:excl\ntrue\n",
                "#PBS -l nodes=a:ppn=2+b:ppn=2,pmem=500mb,walltime=1:30:00.5 -W depend=afterok:4:5,umask=022 -r n\ntrue\n",
                "#PBS -t 1,5-9%2 -o host:/logs/$PBS_JOBID -e e/ -j oe -v A,X=1 -S /bin/sh@h -l procs=4,mem=2097152\ntrue\n",
                "#BERTH --gpus A100:0.5 --cpus 2 --memory 8G -w 1h30m -p -3 --force-gpus [0,1] --signal USR1@5m\ntrue\n",
                "#BERTH --nodes 2 --gpus-per-node 4 --master-port 29500 --delay 90 --retries 2 --after 1,2 --output o --cwd ~ -e A=1\ntrue\n",
                "name: a\npriority: 3\ncpus: 4\n[\necho a\n]\n[\necho b\n]\n");
    }

    @Property(seed = "1", tries = 1500)
    void scriptIsAJobOrIsRefusedByName(@ForAll("scripts") String script) {
        promptly(() -> {
            try {
                ByteString bytes = ByteString.copyFromUtf8(script);
                ScriptJobs jobs = Submitted.read(bytes, "");
                assertThat(jobs.requests()).isNotEmpty().allSatisfy(ScriptsFuzzTest::assertIsSane);
                assertThat(jobs.warnings()).hasSizeLessThan(100);
                assertThat(ScriptText.of(bytes).interpreter())
                        .hasSizeLessThan(3)
                        .doesNotContain("");
            } catch (BerthException refusal) {
                // A NumberFormatException would be passed on as a refusal too.
                assertThat(refusal.sentence())
                        .contains("job.sh")
                        .doesNotContain("For input string")
                        .hasSizeLessThan(2000);
            }
        });
    }

    @Provide
    Arbitrary<String> hostLists() {
        return Damage.toText("gpu[01-03,7],login", "r[1-2]n[08-10].lab a,1,2");
    }

    @Property(seed = "2")
    void hostListIsBounded(@ForAll("hostLists") String list) {
        promptly(() -> {
            try {
                assertThat(HostList.expand(list))
                        .hasSizeLessThanOrEqualTo(65_536)
                        .allMatch(host -> !host.isEmpty() && host.length() < 256 && !host.contains("["));
            } catch (IllegalArgumentException bad) {
                assertThat(bad).hasMessageStartingWith("expected ");
            }
        });
    }

    @Provide
    Arbitrary<String> indexLists() {
        return Damage.toText("0-18:2%5", "[0,1,4-6]");
    }

    @Property(seed = "3")
    void indexListIsBounded(@ForAll("indexLists") String list) {
        promptly(() -> {
            try {
                ArrayRange range = IndexList.parse(list).range();
                assertThat(range.getLast()).isBetween(range.getFirst(), Limits.HIGHEST_TASK_INDEX);
                assertThat((range.getLast() - range.getFirst()) / Math.max(1, range.getStep()))
                        .isLessThan(Limits.TASKS);
                assertThat(range.getIndicesList()).isSorted().hasSizeLessThanOrEqualTo(Limits.LISTED_INDICES);
            } catch (IllegalArgumentException bad) {
                assertThat(bad).hasMessageStartingWith("expected ");
            }
        });
    }

    @Provide
    Arbitrary<String> outputPatterns() {
        return Damage.toText("logs/%x-%4j-%A_%3a.%N%%$1\\%u");
    }

    @Property(seed = "4")
    void outputPatternGrowsByNoMoreThanItsValues(@ForAll("outputPatterns") String pattern) {
        Launch launch = Launch.newBuilder()
                .setOwner("ann")
                .setSpec(JobSpec.newBuilder().setName("$1"))
                .build();

        promptly(() -> assertThat(OutputPatterns.fill(pattern, launch, "n1").length())
                .isLessThanOrEqualTo(3 * pattern.length()));
    }

    @Test
    void smallInputCannotBeMadeToCostMuch() {
        promptly(() -> {
            assertThatThrownBy(() -> Submitted.job("\ufeff".repeat(300_000))).hasMessageContaining("is empty");
            assertThatThrownBy(() -> HostList.expand("n[0-60000]" + "[0]".repeat(1000)))
                    .hasMessageStartingWith("expected hosts");
            assertThatThrownBy(() -> new PathVariables(
                                    CallerContext.newBuilder()
                                            .addEnvironment(ByteString.copyFromUtf8("C=" + "x".repeat(500_000)))
                                            .build(),
                                    new Remarks("job.sh"))
                            .inPath(1, "$C".repeat(8000)))
                    .hasMessageContaining("the path is longer than 4096");
            assertThatThrownBy(() -> Submitted.job(("#PBS -l select=1" + ":a".repeat(8000) + "\u20ac\n").repeat(60)))
                    .hasMessageContaining("65536 characters in all");
        });
    }

    private static void assertIsSane(SubmitRequest job) {
        List<Number> amounts = List.of(
                job.getCpus(),
                job.getGpus(),
                job.getMemoryMb(),
                job.getNodes(),
                job.getWalltimeSeconds(),
                job.getDelaySeconds(),
                job.getWarningSeconds(),
                job.getMaxRunning(),
                job.getScript().getSettings().getTasks());
        assertThat(amounts).allMatch(amount -> amount.doubleValue() >= 0 && Double.isFinite(amount.doubleValue()));
    }
}
