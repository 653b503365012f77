package io.berth.product;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** For a class whose tests share one bridge, each with pilots of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SharedBridge {
    Headquarters head;

    @BeforeAll
    void openBridge(@TempDir Path directory) {
        head = new Headquarters(directory);
    }

    @AfterAll
    void closeBridge() {
        head.close();
    }
}
