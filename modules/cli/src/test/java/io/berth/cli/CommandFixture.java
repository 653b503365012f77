package io.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.api.v1.SubmitResponse;
import io.berth.cli.caller.Caller;
import io.berth.cli.output.Terminal;
import io.berth.config.Home;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs commands in this JVM against a stand-in node. */
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class CommandFixture {
    static final SubmitResponse JOB_7 = SubmitResponse.newBuilder().setId("7").build();

    @TempDir
    Path directory;

    final Map<String, String> environment = new LinkedHashMap<>();
    Home home;
    StandInNode node;
    StandInDaemon daemon = (where, loaded, background) -> 0;
    boolean onTerminal;

    @BeforeEach
    void startNode() throws IOException {
        home = Home.at(directory.resolve("home"));
        environment.put("BERTH_HOME", home.directory().toString());
        node = new StandInNode(home).ready();
    }

    @AfterEach
    void stopNode() {
        node.close();
    }

    Result berth(String... arguments) {
        ByteArrayOutputStream stdout = new ByteArrayOutputStream();
        ByteArrayOutputStream stderr = new ByteArrayOutputStream();
        Caller caller = new Caller(List.of(arguments), environment, directory.toString());
        int exitCode = new Cli(caller, new Terminal(stdout, stderr, onTerminal, onTerminal), daemon).run();
        return new Result(exitCode, stdout.toString(UTF_8), stderr.toString(UTF_8));
    }

    static Job.Builder job(String id, JobState state) {
        return Job.newBuilder().setId(id).setState(state);
    }

    record Result(int exitCode, String stdout, String stderr) {}
}
