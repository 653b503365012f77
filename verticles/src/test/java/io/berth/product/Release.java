package io.berth.product;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** What scripts/package writes. It is made once for all tests, apart from target/dist. */
final class Release {
    private static final Path WORK = Machine.CHECKOUT.resolve("verticles/target/release");
    private static boolean made;

    private Release() {}

    static synchronized Path file(String glob) throws IOException {
        if (!made) {
            Run packaging = new Machine(WORK)
                    .shell("rm -rf dist && \"${BERTH%/*}/package\" --to dist single tarball zip deb rpm launchd");
            // On a busy machine it takes longer than a command may.
            await().atMost(Duration.ofMinutes(8))
                    .until(() -> !packaging.process().isAlive());
            packaging.succeeds();
            made = true;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(WORK.resolve("dist"), glob)) {
            return files.iterator().next();
        }
    }
}
