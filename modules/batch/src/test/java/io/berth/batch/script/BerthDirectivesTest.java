package io.berth.batch.script;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BerthDirectivesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --gpus A100:2 --cpus 0.5 --memory 8G | gpus: 2 gpu_model: 'A100' cpus: 0.5 memory_mb: 8192
            --gpus 0.25 --force-gpus [1] -p -3 -w 90 | gpus: 0.25 force_gpus: 1 priority: -3 walltime_seconds: 90
            --require "ad.os == 'linux'" -e A=x#y | require: "ad.os == 'linux'" raw_env: 'A=x#y'
            --output o/{id} --cwd run | raw_cwd: '/work/run' output: '/work/run/o/{id}'
            --nodes 2 --gpus-per-node 4 | nodes: 2 gpus: 4
            --cwd ~ --output ~/o$A | raw_cwd: '/home/a' output: '/home/a/o1'
            --require "ad.os == \\"linux\\"" | require: 'ad.os == "linux"'
            --max-running 2 --array 0-9 --after 1,2 | array { last: 9 step: 1 } max_running: 2 after: ['1', '2']
            """)
    void directivesBecomeARequestWithNoWarning(String directives, String fields) {
        Submitted.assertMeans("#BERTH " + directives, fields);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            --memroy 1G | Did you mean --memory?
            --walltime soon | --walltime soon:
            --dry-run | belongs on the command line
            """)
    void aDirectiveThatIsMalformedOrWouldChangeTheResultIsRefusedWithItsLine(String directive, String words) {
        Submitted.assertIsRefused("#BERTH " + directive, words);
    }
}
