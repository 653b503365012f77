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
                "why",
                "jobs why",
                "jobs failed",
                "jobs retry",
                "jobs hold",
                "jobs release",
                "jobs priority",
                "jobs update",
                "gpus release",
                "pools",
                "pools resume",
                "usage",
                "schedules",
                "schedules remove",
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
            run --gpus 1                     | there is no command
            run --gpus 1.5 true              | a fraction below 1
            run --gpus -1 true               | but got '-1'
            run --gpus 4294967297 true       | but got '4294967297'
            run --cpus NaN true              | expected a number from 0 to 1000000
            run --cpus -1 true               | but got '-1'
            run --cpus 1e999 true            | but got '1e999'
            run --memory lots true           | 'lots' is not a size
            run -w soon true                 | 'soon' is not a duration
            run -p 99999999999 true          | from -1000000 to 1000000
            submit -e DEBUG true             | -e takes NAME=VALUE, but got 'DEBUG'
            jobs submit true true -e A=1,=2  | -e takes NAME=VALUE, but got '=2'
            jobs submit true echo hello      | unexpected argument 'hello'
            jobs -s done                     | expected one of [QUEUED, RUNNING, COMPLETED, FAILED, CANCELLED]
            jobs -u ada cancel 7             | --user cannot come before 'cancel'
            logs 7 --stdout --stderr         | exclude each other
            logs 7 --attempt 0               | from 1 to
            run --gpus A100 true             | such as 2, 0.25 or A100:2
            run --gpus A100:0 true           | but got 'A100:0'
            run --gpus :1 true               | but got ':1'
            run --gpus 0.0000001 true        | but got '0.0000001'
            run --gpus 0.5 --gpu-slot true   | --gpus 0.5 and --gpu-slot exclude each other
            run --gpus 2 --gpu-memory 8G x   | --gpu-memory is a share of one GPU
            run --gpu-slot --force-gpus 1,2 x | --gpu-slot is a share of one GPU
            run --gpus 0 --force-gpus 1 x    | --gpus 0 asks for no GPU
            run --gpu-memory 0 true          | more than 0
            run --force-gpus 1,1 true        | each once
            run --prefer-gpus [1,3 true      | such as 1,3 or [1,3]
            run --retries 101 true           | from 0 to 100
            run --after 7.1 true             | the id of a whole job
            run --after= true                | the id of a whole job
            run --array 9-1 true             | the lower index first
            run --array 1..2 true            | FIRST-LAST[:STEP][%MAX]
            run --array 0-9:0 true           | from 1 to
            run --array 0-10000000 true      | at most 10000000 tasks
            run --array 0-9%2 --max-running 3 x | disagree
            run --max-running 3 true         | needs --array or --from
            run --from list true             | no command may follow
            run --from list --array 0-9      | --from and --array exclude each other
            run --signal USR1 true           | such as USR1@5m
            run --signal USR1@5m -w 5m true  | --walltime must be longer
            run --every 1h true              | only `berth submit`
            run --here --array 1 true        | excludes --array and --from
            run --here --retries 1 true      | excludes --retries
            run --here --output log true     | excludes --output
            submit --every 1h true           | needs --name
            submit --every 0 --name a true   | at least 1s
            submit --cron= --name a true     | needs an expression
            submit --every 1h --cron x true  | exclude each other
            submit --time-zone UTC true      | needs --cron
            jobs update 7                    | --walltime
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
