package io.berth.verticles.notifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import java.nio.file.Path;

final class Fixtures {
    private Fixtures() {}

    static Job.Builder failedJob(int id) {
        return Job.newBuilder()
                .setId(Integer.toString(id))
                .setName("train")
                .setUser("ada")
                .setState(JobState.FAILED)
                .setReason("exited with code 3")
                .setExitCode(3);
    }

    static String inFolder(Path folder, String line) {
        return "cd '" + folder + "' || exit; " + line;
    }

    /** A zombie that nobody reaps counts as dead: it has no command. */
    static void awaitDeath(String pid) {
        await().untilAsserted(() -> assertThat(ProcessHandle.of(Long.parseLong(pid))
                        .flatMap(process -> process.info().command()))
                .isEmpty());
    }
}
