package io.berth.store;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** For tests that commit to one master's disk and read its history. */
abstract class OneHistory {
    LocalCluster cluster;
    History history;

    @BeforeEach
    void open(@TempDir Path directory) {
        cluster = LocalCluster.running(directory, 1);
        history = new History(cluster.file(0));
    }

    @AfterEach
    void close() {
        history.close();
        cluster.close();
    }
}
