package io.berth.batch.script;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.v1.ScriptSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PbsDirectivesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -l select=1:ncpus=8:ngpus=1:mem=64gb | cpus: 8 gpus: 1 memory_mb: 65536
            -l select=2:ncpus=4 -l place=scatter:excl | cpus: 4 nodes: 2 exclusive: true
            -l select=2:ncpus=4:mem=1gb -l place=pack | cpus: 8 memory_mb: 2048
            -l select=ncpus=2+ncpus=2 | cpus: 2 nodes: 2
            -l nodes=1:ppn=4:gpus=1 | cpus: 4 gpus: 1
            -l nodes=2:ppn=4,mem=8GB,walltime=0:30:00 | cpus: 4 nodes: 2 memory_mb: 4096 walltime_seconds: 1800
            -l nodes=a:ppn=2+b:ppn=2 | cpus: 2 nodes: 2 require: "ad.name in ['a', 'b']"
            -lngpus=1 -lncpus=12 # a comment | cpus: 12 gpus: 1
            -l nodes=1:ppn=2,pmem=500mb | cpus: 2 memory_mb: 1000
            -l select=1:ncpus=5:ngpus=1:gpu_model=a100,pmem=1gb,wd | cpus: 5 gpus: 1 gpu_model: 'a100' memory_mb: 1024
            -l mem=2097152,walltime=90 | memory_mb: 2 walltime_seconds: 90
            -l walltime=1:00:00:00 | walltime_seconds: 86400
            -N a#b -V -S /bin/bash -h -r n | name: 'a#b' hold: true retries: 0
            -v "X='a,b',Y=2,A" | raw_env: ['X=a,b', 'Y=2']
            -J 1-9:2 | array { first: 1 last: 9 step: 2 }
            -t 1,5%1 | array { indices: [1, 5] } max_running: 1
            -W depend=afterok:4:5,afterany:6 | after: ['4', '5'] after_any: '6'
            """)
    void directivesBecomeARequestWithNoWarning(String directives, String fields) {
        Submitted.assertMeans("#PBS " + directives, fields);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -q long | #PBS -q long is ignored
            -m abe | sends no mail
            -l walltime=5,jobfs=1gb | #PBS -l jobfs=1gb is ignored
            -l nodes=1:ppn=2:fast | fast in #PBS -l nodes=1:ppn=2:fast
            -W group_list=x | group_list
            """)
    void aDirectiveWithoutEffectIsNamed(String directive, String words) {
        Submitted.assertWarns("#PBS " + directive, words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -l select=1:ncpus=2+1:ncpus=4 | the same
            -l walltime=1h | expected a time
            -l ncpus=many | -l ncpus=many: expected a whole number
            -W stagein=a@b:c | stages no files
            -W depend=afternotok:1 | afterok or afterany
            -I | not interactive
            -j both | one of oe, eo, n
            """)
    void aDirectiveThatIsMalformedOrWouldChangeTheResultIsRefusedWithItsLine(String directive, String words) {
        Submitted.assertIsRefused("#PBS " + directive, words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -o 5%.out | 5%%.out | `` | false
            -o a -e b -j oe | a | `` | true
            -o a -e b -j eo | b | `` | true
            -o logs/ -e host:/tmp/. | logs/%x.o%A | /tmp/./%x.e%A | false
            -o $HOME/${PBS_JOBNAME}.$PBS_JOBID | /home/a/%x.%A | `` | false
            -J 1-2 -o o.^array_index^ | o.%a | `` | false
            -t 1-2 -o o | o-%a | `` | false
            -o /scratch/$A/$USER.out -e ~/e | /scratch/1/%u.out | /home/a/e | false
            """)
    void outputsAreNamedAsPbsNamesThem(String directives, String stdout, String stderr, boolean join) {
        assertThat(Submitted.job("#PBS " + directives + "~~true").getScript().getSettings())
                .extracting(ScriptSettings::getStdoutPath, ScriptSettings::getStderrPath, ScriptSettings::getJoin)
                .containsExactly(stdout, stderr, join);
    }

    @Test
    void torquesWorkingDirectoryIsWhatTheScriptChangesTo() {
        assertThat(Submitted.job("#PBS -w /data~~cd $PBS_O_WORKDIR")
                        .getCaller()
                        .getDirectory()
                        .toStringUtf8())
                .isEqualTo("/data");
    }
}
