package io.berth.runner;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** For a class whose tests share one supervisor. Such classes cannot run side by side. */
abstract class SharedSupervisor {
    @TempDir
    static Path home;

    static TestNode node;

    @BeforeAll
    static void connect() {
        node = new TestNode(home);
        node.connect();
    }

    @AfterAll
    static void disconnect() {
        node.close();
    }
}
