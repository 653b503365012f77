package io.berth.runner.server;

import io.berth.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A mark in a supervisor's directory that says that no daemon will come after the present one, as in a pilot. Nobody
 * would take the results of its jobs, which are run again elsewhere, so they are stopped when that daemon goes.
 */
public final class Tether {
    private static final String NAME = "tethered";

    private Tether() {}

    public static void tie(Path directory) throws IOException {
        PrivateFiles.createDirectory(directory);
        Files.write(directory.resolve(NAME), new byte[0]);
    }

    static boolean holds(Path directory) {
        return Files.exists(directory.resolve(NAME));
    }
}
