package io.berth.main.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.config.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

@Isolated("the log is the whole process's")
class DaemonLogTest {
    private static final Logger LOG = LoggerFactory.getLogger(DaemonLogTest.class);

    private Home home;

    @BeforeEach
    void openLog(@TempDir Path directory) {
        home = Home.at(directory);
        DaemonLog.open(home, false);
    }

    @AfterEach
    void restoreLogging() throws IOException {
        LogManager.getLogManager().readConfiguration();
    }

    @Test
    void quotedTextCannotBeginALineOfItsOwn() throws IOException {
        LOG.info("ada drained {}", "a\nbob drained b\u001b[2J");

        assertThat(Files.readAllLines(home.daemonLog()))
                .singleElement()
                .asString()
                .endsWith(" INFO ada drained a bob drained b [2J");
    }

    @Test
    void logKeepsThreeFilesOfAboutTenMebibytes() throws IOException {
        String line = "x".repeat(100_000);
        for (int count = 0; count < 450; count++) {
            LOG.info("{}", line);
        }
        LOG.info("the end");

        try (Stream<Path> files = Files.list(home.directory())) {
            List<Path> logs =
                    files.filter(file -> !file.toString().endsWith(".lck")).toList();
            assertThat(logs).hasSize(3).allMatch(file -> file.toFile().length() < 11 << 20);
        }
        assertThat(Files.readString(home.daemonLog()).strip()).endsWith("the end");
    }
}
