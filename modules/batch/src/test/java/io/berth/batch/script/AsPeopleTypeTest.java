package io.berth.batch.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A line that is not quite as the manuals have it means the same, or says why it does not. */
class AsPeopleTypeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `#SBATCH --MEM=4g --Gres=GPU:2 -d AfterOK:1` | memory_mb: 4096 gpus: 2 after: '1'
            `#SBATCH\t--mem\t4G\u00a0-c\u00a02\u200b` | memory_mb: 4096 cpus: 2
            `#SBATCH --exclusive=yes` | exclusive: true
            `#SBATCH --exclusive=user` | exclusive: true
            `#SBATCH --exclusive=False` |
            `#SBATCH -w a,a` | require: "ad.name in ['a']"
            `#SBATCH --gres=gpu:2080ti` | gpus: 1 gpu_model: '2080ti'
            `#PBS -l Select=1:NCPUS=2:Mem=1GB,WALLTIME=60,place=EXCL` | cpus: 2 memory_mb: 1024 walltime_seconds: 60 exclusive: true
            `#PBS -r No -j OE -W Depend=afterok:1` | retries: 0 after: '1'
            `#PBS -r true` |
            `#BERTH --Cpus 2 --HOLD` | cpus: 2 hold: true
            `# PBS - what it stands for` |
            `##SBATCH --mem=1G` |
            """)
    void meansTheSame(String line, String fields) {
        Submitted.assertMeans(line, fields);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `#sbatch --mem=4G` | begins with exactly '#SBATCH '
            `# PBS -l ncpus=2` | begins with exactly '#PBS '
            `#BERTH: --cpus 2` | begins with exactly '#BERTH '
            `\ufeff#SBATCH --mem=4G` | an invisible character
            `\u00a0#BERTH --cpus 2` | an invisible character
            `#SBATCH -o \u201cout\u201d` | curly quotes
            `python a.py \\ ` | a space follows the last backslash
            """)
    void isNamedInAWarning(String line, String words) {
        Submitted.assertWarns(line, words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            `#SBATCH --mem = 4G` | no space goes beside =
            `#SBATCH\u2013mem=4G` | a plain hyphen
            `#SBATCH --gres=gpu:1.5` | a whole number
            `#SBATCH --gres=gpu:-1` | a whole number
            `#SBATCH --gres=gpu:a100:two` | a whole number
            `#SBATCH -w , --ntasks-per-node=1 --gpus-per-node=1` | expected hosts
            `#SBATCH --exclusive=maybe` | yes or no
            `#PBS -l nodes=1.5` | a whole number
            `#BERTH --hold=no` | write it alone, or leave it out
            """)
    void isRefused(String line, String words) {
        Submitted.assertIsRefused(line, words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Name: a~~CPUS : 2~~[~~true~~]", "name:\u00a0a\u00a0~~\tcpus:2 ~~\u00a0[\u00a0~~true~~]\u200b"})
    void gorquesKeysAndBracketsMayHaveAnyCaseAndSpaces(String text) {
        ScriptJobs jobs = Submitted.read(text, "");

        assertThat(jobs.requests())
                .map(Submitted::essence)
                .containsExactly(Submitted.request("name: 'a' cpus: 2 gpus: 1"));
        assertThat(jobs.warnings()).isEmpty();
    }

    @Test
    void blockKeepsWhatGorqueWouldNotTakeForAKey() {
        assertThat(Submitted.job("[~~cat <<END~~Name: a~~END~~]")
                        .getScript()
                        .getRawText()
                        .toStringUtf8())
                .isEqualTo("cat <<END\nName: a\nEND\n");
    }

    @Test
    void gorquesNameIsNotChangedInSilence() {
        assertThat(Submitted.read("name: a # why~~[~~true~~]", "").warnings())
                .singleElement()
                .asString()
                .contains("part of the name");
        assertThatThrownBy(() -> Submitted.read(
                        ByteString.copyFrom("name: caf\u00e9\n[\ntrue\n]", StandardCharsets.ISO_8859_1), ""))
                .hasMessageContaining("job.sh:1: name: it is not UTF-8");
    }

    @Test
    void interpreterIsFoundAmongStraySpaces() {
        ScriptText text = ScriptText.of(ByteString.copyFromUtf8("\n #! /bin/bash\u00a0-l\u00a0\ntrue\n"));

        assertThat(text.interpreter()).isEqualTo(List.of("/bin/bash", "-l"));
        assertThat(text.readsLoginProfile()).isTrue();
    }

    @Test
    void carriageReturnAmongLineFeedsIsNamed() {
        Submitted.assertWarns("# Train\r#SBATCH --mem=4G", "a carriage return");
    }
}
