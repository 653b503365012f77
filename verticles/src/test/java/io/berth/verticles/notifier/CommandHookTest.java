package io.berth.verticles.notifier;

import static io.berth.verticles.notifier.Fixtures.failedJob;
import static io.berth.verticles.notifier.Fixtures.inFolder;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.v1.Job;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(30)
class CommandHookTest {
    private static final Map<String, String> NODE_ENVIRONMENT =
            Map.of("PATH", System.getenv("PATH"), "BERTH_TOKEN", "secret", "SITE", "lab");

    @TempDir
    Path folder;

    @Test
    void getsTheJobAndTheNodesVariablesButNeverTheToken() throws Exception {
        assertThat(run("env > env", failedJob(7))).isEmpty();

        assertThat(Files.readAllLines(folder.resolve("env")))
                .contains("SITE=lab")
                .filteredOn(variable -> variable.startsWith("BERTH_"))
                .containsExactlyInAnyOrder(
                        "BERTH_JOB_ID=7",
                        "BERTH_JOB_NAME=train",
                        "BERTH_JOB_USER=ada",
                        "BERTH_JOB_STATE=FAILED",
                        "BERTH_JOB_REASON=exited with code 3",
                        "BERTH_JOB_EXIT_CODE=3");
    }

    @Test
    void anUnknownExitCodeIsEmptyRatherThanZero() throws Exception {
        run("env > env", failedJob(1).clearExitCode());

        assertThat(Files.readAllLines(folder.resolve("env"))).contains("BERTH_JOB_EXIT_CODE=");
    }

    @Test
    void theJobsTextIsOnlyData() throws Exception {
        String name = "$(touch x); \"' `touch y`\ntouch z";

        run("printf %s \"$BERTH_JOB_NAME\" > name; cat > notice", failedJob(1).setName(name));

        assertThat(Files.readString(folder.resolve("name"))).isEqualTo(name);
        assertThat(new JsonObject(Files.readString(folder.resolve("notice"))).getString("name"))
                .isEqualTo(name);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("name", "notice");
    }

    @Test
    void noTextKeepsACommandFromRunningEvenIfItNeverReads() throws InterruptedException {
        assertThat(run("true", failedJob(1).setName("a\0b").setReason("x".repeat(1 << 20))))
                .isEmpty();
    }

    @Test
    void aFailureQuotesTheEndOfStderrOnOneLine() throws InterruptedException {
        Optional<String> problem = run("seq 50000; seq 50000 >&2; printf 'no\\nmail\\n' >&2; exit 4", failedJob(1));

        assertThat(problem.orElseThrow())
                .startsWith("it exited with code 4, saying: ")
                .endsWith("49999 50000 no mail")
                .hasSizeLessThan(600);
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "needs the setsid program")
    void theTimeoutKillsChildrenOrphansAndThoseThatLeftTheGroup() throws IOException, InterruptedException {
        String line = """
                trap '' TERM; echo $$ > pids
                sleep 60 & echo $! >> pids
                (sleep 60 & echo $! >> pids)
                setsid sleep 60 & echo $! >> pids
                wait
                """;

        assertThat(new CommandHook(inFolder(folder, line), Duration.ofSeconds(2), NODE_ENVIRONMENT)
                        .tell(failedJob(1).build()))
                .contains("it was killed after 2s");
        assertThat(Files.readAllLines(folder.resolve("pids"))).hasSize(4).allSatisfy(Fixtures::awaitDeath);
    }

    private Optional<String> run(String line, Job.Builder job) throws InterruptedException {
        return new CommandHook(inFolder(folder, line), Duration.ofMinutes(1), NODE_ENVIRONMENT).tell(job.build());
    }
}
