package io.berth.runner;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.v1.Enforcement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class WatchedLimitsTest extends LimitsContract {
    @Override
    TestNode connect(Path home) {
        TestNode watching = new TestNode(home, false);
        watching.connect();
        return watching;
    }

    @Test
    void jobsStayInTheNodesOwnCgroupsAndTheNodeSaysSo() throws IOException {
        assertThat(node.run(node.command("cat", "/proc/self/cgroup"))
                        .getStdoutTail()
                        .toStringUtf8())
                .isEqualTo(Files.readString(Path.of("/proc/self/cgroup")));
        assertThat(node.enforcement())
                .isEqualTo(Enforcement.newBuilder()
                        .setMemory("watch")
                        .setKill("tracking")
                        .build());
    }
}
