package io.berth.product;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** For tests that configure, start or break a node themselves. */
abstract class OwnNode {
    Machine machine;

    @BeforeEach
    void makeHome(@TempDir Path directory) {
        machine = new Machine(directory);
    }

    @AfterEach
    void stopNode() {
        machine.close();
    }
}
