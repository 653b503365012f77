package io.berth.product;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** For tests that can take turns on one node with four declared GPUs. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SharedNode {
    Machine machine;

    @BeforeAll
    void startNode(@TempDir Path directory) {
        machine = Machine.started(
                directory,
                "gpus: 4",
                "cpus: 16",
                "memory: 8G",
                "kill_grace: 1s",
                "retry_backoff: 1s",
                "labels: {rack: a1}");
    }

    @AfterAll
    void stopNode() {
        machine.close();
    }
}
