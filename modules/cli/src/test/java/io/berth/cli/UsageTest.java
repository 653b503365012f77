package io.berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.config.ConfigException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest extends CommandFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "run",
                "submit",
                "jobs",
                "jobs submit",
                "jobs status",
                "jobs logs",
                "jobs cancel",
                "jobs wait",
                "status",
                "logs",
                "cancel",
                "wait",
                "nodes",
                "gpus",
                "start",
                "stop"
            })
    void everyCommandHasHelpWithExamples(String command) {
        Result result = berth((command + " --help").split(" ", -1));

        assertThat(result.exitCode()).isZero();
        assertThat(result.stdout()).startsWith("Usage: berth " + command).contains("--config", "Examples:\n  berth ");
        assertThat(berth(("help " + command).split(" ", -1))).isEqualTo(result);
    }

    @Test
    void helpListsCommandsThatWereNotNamed() {
        assertThat(berth("--help").stdout()).contains("  run ", "  gpus ", "  stop ");
        assertThat(berth("jobs", "-h").stdout()).contains("  submit ", "  wait ");
        assertThat(berth().exitCode()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            sumbit true                      | unknown command 'sumbit'. Did you mean 'submit'?
            jobs cancle 7                    | unknown command 'cancle'. Did you mean 'cancel'?
            run --gpu 1 true                 | unknown option '--gpu'. Did you mean '--gpus'?
            run --gpu=1 true                 | unknown option '--gpu'. Did you mean '--gpus'?
            run --gpus 1                     | Missing required parameter: 'CMD'
            run --gpus 0.5 true              | expected a whole number from 0 to 1024, but got '0.5'
            run --gpus -1 true               | expected a whole number from 0 to 1024, but got '-1'
            run --gpus 4294967297 true       | but got '4294967297'
            run --cpus NaN true              | expected a number from 0 to 1000000
            run --cpus -1 true               | but got '-1'
            run --cpus 1e999 true            | but got '1e999'
            run --memory lots true           | 'lots' is not a size
            run -w soon true                 | 'soon' is not a duration
            run -p 99999999999 true          | from -1000000 to 1000000
            submit -e DEBUG true             | -e takes NAME=VALUE, but got 'DEBUG'
            jobs submit true true -e A=1,2   | -e takes NAME=VALUE, but got '2'
            jobs submit true echo hello      | unexpected argument 'hello'
            jobs -s done                     | expected one of [QUEUED, RUNNING, COMPLETED, FAILED, CANCELLED]
            jobs -u ada cancel 7             | --user cannot come before 'cancel'
            logs 7 --stdout --stderr         | exclude each other
            logs 7 --attempt 0               | from 1 to
            """)
    void wrongUsageSaysWhatWasExpectedAndSendsNothing(String line, String message) {
        Result result = berth(line.split(" ", -1));

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.stdout()).isEmpty();
        assertThat(result.stderr()).startsWith("berth: ").contains(message).endsWith(" --help`.\n");
        assertThat(node.calls("Submit")).isZero();
    }

    @Test
    void configWorksBeforeOrAfterTheCommand() throws IOException {
        Path config = Files.writeString(directory.resolve("lab.yaml"), "node_name: lab-3\n");
        daemon = (where, loaded, background) -> loaded.settings().nodeName().equals("lab-3") && !background ? 40 : 1;

        assertThat(berth("--config", config.toString(), "start").exitCode()).isEqualTo(40);
        assertThat(berth("start", "--config=" + config).exitCode()).isEqualTo(40);
    }

    @Test
    void stackTracesNeedDebug() {
        daemon = (where, loaded, background) -> {
            throw new ConfigException("Port 50051 is taken.");
        };
        assertThat(berth("start")).isEqualTo(new Result(1, "", "berth: Port 50051 is taken.\n"));
        assertThat(berth("--debug", "start").stderr()).contains("at io.berth.cli.StartCommand.run");

        daemon = (where, loaded, background) -> {
            throw new IllegalStateException("a bug");
        };
        assertThat(berth("start").stderr()).contains("a bug", "--debug").doesNotContain("StartCommand");
    }
}
