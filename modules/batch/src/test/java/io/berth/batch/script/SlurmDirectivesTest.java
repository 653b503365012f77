package io.berth.batch.script;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.berth.api.v1.ScriptSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmDirectivesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --gres=gpu:2 | gpus: 2
            --gres gpu:v100:4 | gpus: 4 gpu_model: 'v100'
            --gres=gpu | gpus: 1
            --gres=gpu:a100 | gpus: 1 gpu_model: 'a100'
            --gpus=a100:1 | gpus: 1 gpu_model: 'a100'
            --gpus-per-node=h100:1 -N2 | gpus: 1 gpu_model: 'h100' nodes: 2
            --gpus=8 --nodes=2-4 | gpus: 4 nodes: 2
            --gpus=8 --gpus-per-node=4 | gpus: 4 nodes: 2
            -N 2 -n 4 --gpus-per-task=2 -c 3 | gpus: 4 cpus: 6 nodes: 2
            --ntasks=5 --tasks-per-node=2 | cpus: 2 nodes: 3
            --gpus=2 --cpus-per-gpu=3 --mem-per-gpu=1G | gpus: 2 cpus: 6 memory_mb: 2048
            --mem=32G | memory_mb: 32768
            --mem 64g | memory_mb: 65536
            --mem=50000 | memory_mb: 50000
            --mem=1500k | memory_mb: 2
            --mem=0 | exclusive: true
            --mem-per-cpu=10000MB --cpus-per-task 2 | memory_mb: 20000 cpus: 2
            --time=5:00:00 | walltime_seconds: 18000
            --time=100:00:00 | walltime_seconds: 360000
            --time=3-00:00:00 | walltime_seconds: 259200
            --time=0-3 | walltime_seconds: 10800
            --time=0-3:5 | walltime_seconds: 11100
            -t 15 | walltime_seconds: 900
            -t 1:30 | walltime_seconds: 90
            -t3:0:0 | walltime_seconds: 10800
            -t 5 -t 0 |
            --array=0-18:2%5 | array { last: 18 step: 2 } max_running: 5
            --array=[4,0-1,4] | array { indices: [0, 1, 4] }
            -J "a #b" # why not | name: 'a #b'
            --job=a#b | name: 'a'
            -D ../run --exclusive -H | raw_cwd: '/work/../run' exclusive: true hold: true
            -d afterok:1:2,afterany:3 | after: ['1', '2'] after_any: '3'
            --begin=now+2hours --no-requeue | delay_seconds: 7200 retries: 0
            --signal=B:SIGUSR1@90 -t 5 | warning_signal: 'USR1' warning_seconds: 90 walltime_seconds: 300
            --signal=10 -t 5 | warning_signal: 'USR1' warning_seconds: 60 walltime_seconds: 300
            --export=ALL,X=1 | raw_env: 'X=1'
            --export=Y=2 --export="ALL,X='a,b'" | raw_env: 'X=a,b'
            --gres=gpu:a100:2 --gres=gpu:1 -d afterok:1 -d afterok:2 | gpus: 1 after: '2'
            -w a -w b --no-requeue --requeue | require: "ad.name in ['b']"
            -D ~/run$A/${B} | raw_cwd: '/home/a/run1/2'
            -w g[08-09] -x h | nodes: 2 require: "ad.name in ['g08', 'g09'] && !(ad.name in ['h'])"
            """)
    void directivesBecomeARequestWithNoWarning(String directives, String fields) {
        Submitted.assertMeans("#SBATCH " + directives, fields);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --partition=gpu | #SBATCH --partition=gpu is ignored
            -A lab | #SBATCH -A lab is ignored
            --mail-type END | sends no mail
            --constraints=big | Did you mean --constraint?
            --gres=gpu:1,lscratch:10 | lscratch:10
            --signal=USR1 | no time limit
            -o $SLURM_JOB_ID.out | $SLURM_JOB_ID stays as it is written
            -a 1-3 -o all.txt | all tasks of the array write to all.txt
            """)
    void aDirectiveWithoutEffectIsNamed(String directive, String words) {
        Submitted.assertWarns("#SBATCH " + directive, words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --time=soon | expected a time
            --time=99999999-0 | at most 24855 days
            --mem=lots | expected a size
            --mem | needs a value
            --gpu=1 | could be any of
            --gpus=3 -N 2 | the same number of GPUs
            --gres=gpu:a:1,gpu:b:1 | one model
            --gres=shard:1 | share of a GPU
            --dependency=singleton | afterok or afterany
            -d afterok:1?afterok:2 | afterok or afterany
            --begin=16:00 | --delay
            --input=data | exec < FILE
            --container-image=x | outside its container
            --array=1-2 -N 2 | runs on one node
            --array=0-99999,5 | at most 10000 indices
            -w a'b | quote
            -w "a'b" | a node's name
            -J a b | 'b' is no option
            hetjob | separate jobs
            """)
    void aDirectiveThatIsMalformedOrWouldChangeTheResultIsRefusedWithItsLine(String directive, String words) {
        Submitted.assertIsRefused("#SBATCH " + directive, words);
    }

    @Test
    void outputAloneTakesBothStreams() {
        assertThat(settings("-o logs/%x-%j.out"))
                .extracting(ScriptSettings::getStdoutPath, ScriptSettings::getStderrPath, ScriptSettings::getJoin)
                .containsExactly("logs/%x-%j.out", "", true);
        assertThat(settings("-o same -e same"))
                .extracting(ScriptSettings::getStderrPath, ScriptSettings::getJoin)
                .containsExactly("", true);
        assertThat(settings("-o a -e b --open-mode=append"))
                .extracting(ScriptSettings::getStderrPath, ScriptSettings::getJoin, ScriptSettings::getAppend)
                .containsExactly("b", false, true);
    }

    @Test
    void exportWithoutAllKeepsWhatALoginSetsAndWhatItNames() {
        assertThat(Submitted.job("#SBATCH --export=B,C=3~~true").getCaller().getEnvironmentList())
                .map(ByteString::toStringUtf8)
                .containsExactly("HOME=/home/a", "B=2");
    }

    private static ScriptSettings settings(String directives) {
        return Submitted.job("#SBATCH " + directives + "~~true").getScript().getSettings();
    }
}
