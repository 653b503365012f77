package io.berth.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.berth.api.v1.Script;
import io.berth.api.v1.SubmitRequest;
import io.berth.batch.script.ScriptJobs;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

class ScriptOptionsTest {
    @Test
    void everyOptionOfAJobCanBeWrittenOnABerthLine() {
        List<OptionSpec> options =
                new CommandLine(new JobArguments()).getCommandSpec().options();
        assertThat(options).isNotEmpty();
        for (OptionSpec option : options) {
            for (String name : option.names()) {
                String line = "#BERTH " + name + (option.arity().max() > 0 ? " 1" : "");
                Throwable refusal = catchThrowable(() -> ScriptJobs.of(SubmitRequest.newBuilder()
                        .setScript(Script.newBuilder().setText(line))
                        .build()));

                assertThat(String.valueOf(refusal))
                        .as(line)
                        .doesNotContain("is not an option", "is no option", "needs a value");
            }
        }
    }
}
