package io.berth.main.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.HostPort;
import io.berth.config.PrivateFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** What a daemon sets up in its home, and learns about itself, before its parts start. Hold the home's lock. */
final class HomeFiles {
    private HomeFiles() {}

    /** Made at the first start. It outlives a change of host name. */
    static String nodeId(Home home) {
        try {
            String stored = Files.exists(home.nodeIdFile())
                    ? new String(Files.readAllBytes(home.nodeIdFile()), UTF_8).strip()
                    : "";
            if (!stored.isEmpty()) {
                return stored;
            }
        } catch (IOException failure) {
            throw ConfigException.cannot("read " + home.nodeIdFile(), failure, "Check its permissions.");
        }
        String id = UUID.randomUUID().toString();
        PrivateFiles.writeAtomically(home.nodeIdFile(), (id + "\n").getBytes(UTF_8));
        return id;
    }

    /** SQLite's driver unpacks a library at each start. In /tmp it may not be allowed to run, and a crash leaves it there. */
    static void prepareNativeLibraries(Home home) {
        Path directory = home.nativeLibraries();
        try {
            PrivateFiles.createDirectory(directory);
            try (DirectoryStream<Path> leftovers = Files.newDirectoryStream(directory, "sqlite-*")) {
                for (Path leftover : leftovers) {
                    Files.delete(leftover);
                }
            }
        } catch (IOException failure) {
            throw ConfigException.cannot("prepare " + directory, failure, "Check its permissions and free space.");
        }
        System.setProperty("org.sqlite.tmpdir", directory.toString());
    }

    /** 0 if there was none. */
    static int lastPort(Path file) {
        try {
            String text = Files.readString(file).strip();
            return text.matches("[0-9]{1,5}") && Integer.parseInt(text) <= HostPort.HIGHEST_PORT
                    ? Integer.parseInt(text)
                    : 0;
        } catch (IOException absentOrDamaged) {
            return 0;
        }
    }

    /** So that pilots, and a dashboard which is open, find the node again after a restart. */
    static void rememberPort(Path file, int port) {
        if (port != lastPort(file)) {
            PrivateFiles.writeAtomically(file, (port + "\n").getBytes(UTF_8));
        }
    }
}
