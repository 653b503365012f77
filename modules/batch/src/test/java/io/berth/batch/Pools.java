package io.berth.batch;

import io.berth.config.Home;
import io.berth.config.PoolSettings;
import io.berth.config.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** A pool's settings, as they are written in the configuration. */
final class Pools {
    private Pools() {}

    static PoolSettings of(String fields) {
        try {
            Path home = Files.createTempDirectory("berth-pool");
            Path file = Files.writeString(home.resolve("config.yaml"), "pools: [{name: test, " + fields + "}]\n");
            try {
                return Settings.load(Home.at(home), Optional.empty(), Map.of())
                        .settings()
                        .pools()
                        .get(0);
            } finally {
                Files.delete(file);
                Files.delete(home);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
