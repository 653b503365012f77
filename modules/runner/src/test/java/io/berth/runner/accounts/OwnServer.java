package io.berth.runner.accounts;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** For tests that each need a server of their own. */
abstract class OwnServer {
    SharedServer server;

    @BeforeEach
    void makeServer(@TempDir Path directory) throws IOException {
        server = new SharedServer(directory);
    }

    @AfterEach
    void stopServer() throws IOException {
        server.close();
    }
}
