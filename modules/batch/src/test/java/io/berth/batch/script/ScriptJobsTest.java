package io.berth.batch.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.berth.api.Limits;
import io.berth.api.bus.Launch;
import io.berth.api.records.AttemptId;
import io.berth.api.records.JobSpec;
import io.berth.api.v1.ScriptSettings;
import io.berth.api.v1.SubmitRequest;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScriptJobsTest {
    private static final String SCRIPT = "#!/bin/bash -l\n#SBATCH -J caf\u00e9 -t 5\necho one\n";
    private static final String GORQUE =
            "name: old\n[\n  echo a\n\n  priority: 3\n]\nnoise\n[\necho b\n]\ncpus: 2\n[\necho never\n";

    @Test
    void optionsWinOverBerthLinesWhichWinOverSlurms() {
        String text =
                "#BERTH --memory 2G --name ours -e A=file~~#SBATCH --mem=1G -J theirs -t 1 --gpus=a100:8 -N 2 -o out~~true";

        SubmitRequest job = Submitted.read(text, "name: 'given' nodes: 4 raw_env: 'A=given' output: '/o'")
                .requests()
                .get(0);

        assertThat(Submitted.essence(job))
                .isEqualTo(
                        Submitted.request(
                                "name: 'given' memory_mb: 2048 walltime_seconds: 60 nodes: 4 gpus: 2 gpu_model: 'a100' raw_env: ['A=file', 'A=given'] output: '/o'"));
        assertThat(job.getScript().getSettings().getStdoutPath()).isEmpty();
    }

    @Test
    void anOptionForGpusReplacesAllThatTheFileSaysOfThem() {
        SubmitRequest job = Submitted.read("#SBATCH --gpus-per-task=v100:2~~true", "gpu_memory_mb: 100")
                .requests()
                .get(0);

        assertThat(Submitted.essence(job)).isEqualTo(Submitted.request("gpu_memory_mb: 100"));
        assertThat(job.getScript().getSettings().getGpusPerTask()).isZero();
    }

    @Test
    void onlyTheLinesThatSbatchReadsCount() {
        ScriptJobs jobs = Submitted.read(
                "#SBATCH -c 2~~~~# text~~# SBATCH -c 3~~##SBATCH -c 4~~ #SBATCH -c 5~~#PBS -N x~~#SBATCH--mem=1~~true~~#SBATCH -c 6",
                "");

        assertThat(Submitted.essence(jobs.requests().get(0))).isEqualTo(Submitted.request("cpus: 2 memory_mb: 1"));
        assertThat(jobs.warnings())
                .map(warning -> warning.split(" is ignored", -1)[0])
                .containsExactly(
                        "jobs/job.sh:6: #SBATCH -c 5",
                        "jobs/job.sh:7: #PBS -N x",
                        "jobs/job.sh:10: #SBATCH -c 6",
                        "jobs/job.sh:4: # SBATCH -c 3");
    }

    static Stream<byte[]> savedOtherwise() {
        return Stream.of(
                SCRIPT.replace("\n", "\r\n").getBytes(StandardCharsets.UTF_8),
                SCRIPT.replace('\n', '\r').getBytes(StandardCharsets.UTF_8),
                ("\ufeff" + SCRIPT).getBytes(StandardCharsets.UTF_8),
                ("\ufeff" + SCRIPT.replace("\n", "\r\n")).getBytes(StandardCharsets.UTF_16LE));
    }

    @ParameterizedTest
    @MethodSource("savedOtherwise")
    void aFileIsStoredAsItIsAndReadAsIfItWereUnixText(byte[] bytes) {
        ByteString saved = ByteString.copyFrom(bytes);

        SubmitRequest job = Submitted.read(saved, "").requests().get(0);

        assertThat(job.getScript().getRawText()).isEqualTo(saved);
        assertThat(Submitted.essence(job))
                .isEqualTo(Submitted.request("walltime_seconds: 300").toBuilder()
                        .setName("caf\u00e9")
                        .build());
        assertThat(ScriptText.of(saved).bytes().toStringUtf8()).isEqualTo(SCRIPT);
        assertThat(ScriptText.of(saved).interpreter()).containsExactly("/bin/bash", "-l");
    }

    @Test
    void whatIsNoScriptIsRefused() {
        assertThatThrownBy(() -> Submitted.job(" ~~")).hasMessageContaining("is empty");
        assertThatThrownBy(() -> Submitted.job("\u007fELF\0")).hasMessageContaining("NUL");
        assertThatThrownBy(() -> Submitted.job("#".repeat(Limits.SCRIPT_BYTES + 1)))
                .hasMessageContaining("limit of 1 MiB");
    }

    @Test
    void eachGorqueBlockIsAJobWithTheFilesLastKeys() {
        ScriptJobs jobs = Submitted.read(GORQUE, "key: 'k'");

        assertThat(jobs.requests())
                .map(job -> job.getScript().getRawText().toStringUtf8())
                .containsExactly("echo a\n", "echo b\n");
        assertThat(jobs.requests())
                .map(Submitted::essence)
                .containsExactly(
                        Submitted.request("name: 'old' priority: 8 cpus: 2 gpus: 1 key: 'k/0'"),
                        Submitted.request("name: 'old' priority: 8 cpus: 2 gpus: 1 key: 'k/1'"));
        assertThat(jobs.warnings())
                .satisfiesExactly(
                        stray -> assertThat(stray).contains(":7: 'noise'"),
                        open -> assertThat(open).contains(":12: this block"));
    }

    @Test
    void aBadGorqueFileIsRefused() {
        assertThatThrownBy(() -> Submitted.job("[~~true~~]~~priority: high"))
                .hasMessageContaining("job.sh:4: priority: expected");
        assertThatThrownBy(() -> Submitted.job("name: x~~true")).hasMessageContaining("has no block");
    }

    @Test
    void aHereDocumentIsNotTakenForGorquesFormat() {
        assertThat(Submitted.job("cat <<END~~name: x~~[~~1~~]~~END")
                        .getScript()
                        .getSettings()
                        .getDialect())
                .isEqualTo(ScriptSettings.Dialect.PLAIN);
    }

    @Test
    void outputPatternsAreFilledInAsSlurmFillsThem() {
        Launch.Builder launch = Launch.newBuilder()
                .setOwner("ann")
                .setId(AttemptId.newBuilder().setJob(15))
                .setSpec(JobSpec.newBuilder().setName("$1").setTaskCount(1));
        assertThat(OutputPatterns.fill("%4j-%A-%x-%n-%t-%s-%J-%q-%%j-%u-%N", launch.build(), "n1"))
                .isEqualTo("0015-15-$1-0-0-batch-15-%q-%j-ann-n1");

        launch.getSpecBuilder().getArrayBuilder().setFirst(7);
        launch.getIdBuilder().setIndex(7);
        assertThat(OutputPatterns.fill("%A_%3a %j", launch.build(), "n1")).isEqualTo("15_007 15000007");
    }

    @Test
    void aRequirementDoesNotLetAJobOntoANodeThatItsScriptExcludes() {
        assertThat(Submitted.read("#SBATCH -x bad~~true", "require: 'a || b'")
                        .requests()
                        .get(0)
                        .getRequire())
                .isEqualTo("!(ad.name in ['bad']) && (a || b)");
    }

    @Test
    void aVariablesPercentSignIsNoPatternAndAnEnclosingJobsIdIsNotThisOnes() {
        PathVariables paths = new PathVariables(
                Submitted.request("caller { environment: ['HOME=/5%j', 'SLURM_JOB_ID=7'] }")
                        .getCaller(),
                new Remarks("job.sh"));

        assertThat(paths.inPattern(1, "~/%j~$SLURM_JOB_ID")).isEqualTo("/5%%j/%j~$SLURM_JOB_ID");
    }

    @Test
    void directivesDoNotMakeAGorqueFileAShellScript() {
        ScriptJobs jobs = Submitted.read("#BERTH --memory 1G~~priority: 2~~[~~#PBS -l nodes=2~~a~~]~~[~~b~~]", "");

        assertThat(jobs.requests())
                .map(Submitted::essence)
                .hasSize(2)
                .containsOnly(Submitted.request("memory_mb: 1024 priority: 9 gpus: 1"));
        assertThat(jobs.warnings())
                .containsExactly("jobs/job.sh:4: #PBS -l nodes=2 is ignored: the file is in Gorque's format");
    }

    @Test
    void aGorqueFileNeedsNoKeyButABracketInQuotesIsNoBlock() {
        assertThat(Submitted.read("Two runs~~[~~a~~]~~[~~b~~]", "").requests()).hasSize(2);
        assertThat(Submitted.job("echo '~~[~~1~~]~~'").getScript().getSettings().getDialect())
                .isEqualTo(ScriptSettings.Dialect.PLAIN);
    }
}
