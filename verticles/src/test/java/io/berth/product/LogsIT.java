package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class LogsIT extends SharedNode {
    @Test
    void everyByteValueComesBack() throws Exception {
        byte[] bytes = new byte[256];
        for (int value = 0; value < bytes.length; value++) {
            bytes[value] = (byte) value;
        }
        Files.write(machine.directory.resolve("bytes"), bytes);
        String id = machine.submit("cat bytes; cat bytes >&2");

        Run logs = machine.berth("logs", id, "-f").succeeds();

        assertThat(logs.stdoutFile()).hasBinaryContent(bytes);
        assertThat(logs.stderrFile()).hasBinaryContent(bytes);
        assertThat(machine.berth("logs", id, "--stdout").succeeds().stderr()).isEmpty();
        machine.berth("logs", id, "--attempt", "2").isRefused("no attempt 2");
    }

    @Test
    void progressUpdatesShowAsTheyComeAndTailIsSmall() {
        String id = machine.submit(
                "seq 50000 | tr '\\n' '\\r'; " + gate("progress") + "; seq 50001 100000 | tr '\\n' '\\r'");
        Run follower = machine.berth("logs", "-f", id);
        eventually(() -> follower.stdout().endsWith("\r50000\r"));
        assertThat(machine.berth("status", id).succeeds().stdout()).contains("RUNNING", "50000");

        machine.open("progress");

        assertThat(follower.succeeds().stdout().split("\r")).hasSize(100_000);
        assertThat(machine.berth("logs", id, "--tail", "5").succeeds().stdout())
                .isEqualTo("99996\r99997\r99998\r99999\r100000\r");
    }

    @Test
    void pythonsFirstLineCanBeReadWhileItSleeps() {
        assumeTrue(
                machine.shell("python3 -V").exitCode() == 0 || Boolean.getBoolean("berth.test.all"),
                "python3 is not installed");
        String id = machine.submit("python3", "-c", "import time; print('first'); time.sleep(300)");
        Run follower = machine.berth("logs", "-f", id);

        eventually(() -> follower.stdout().equals("first\n"));

        assertThat(machine.job(id).getString("state")).isEqualTo("RUNNING");
        machine.berth("cancel", id).succeeds();
        follower.succeeds();
    }

    @Test
    void gigabyteLogPassesThroughInFlatMemoryAndItsTailIsExact() throws Exception {
        long before = daemonPeakMb();
        String id = machine.submit("yes 0123456789012345678901234567890 | head -c 1073741824; seq 10");

        Run count = machine.shell("set -o pipefail; \"$BERTH\" logs -f " + id + " | wc -c")
                .succeeds();

        assertThat(count.stdout().strip()).isEqualTo(Long.toString((1L << 30) + 21));
        assertThat(daemonPeakMb() - before).isLessThan(128);
        assertThat(machine.berth("logs", id, "--tail", "10").succeeds().stdout())
                .isEqualTo("1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n");
    }

    @Test
    void followerWaitsForAQueuedJobAndEndsIfItIsCancelled() {
        String id = machine.submit("--gpus", "9", "true");
        Run follower = machine.berth("logs", "-f", id);
        assertThat(machine.berth("logs", id).succeeds().stderr()).contains("has not started");

        machine.berth("cancel", id).succeeds();

        assertThat(follower.succeeds().stdout()).isEmpty();
    }

    @Test
    void followerIsToldWhenAJobTruncatesItsOwnLog() {
        String id = machine.submit("echo a long first line; " + gate("truncate") + "; echo next >/dev/stdout");
        Run follower = machine.berth("logs", "-f", id);
        eventually(() -> follower.stdout().endsWith("line\n"));

        machine.open("truncate");

        assertThat(follower.succeeds().stdout()).isEqualTo("a long first line\nnext\n");
        assertThat(follower.stderr()).contains("truncated its own log");
    }

    private long daemonPeakMb() throws Exception {
        return Files.readAllLines(Path.of("/proc/" + machine.endpoint().pid() + "/status")).stream()
                        .filter(line -> line.startsWith("VmHWM:"))
                        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                        .sum()
                / 1024;
    }
}
