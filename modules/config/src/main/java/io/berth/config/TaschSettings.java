package io.berth.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a machine that ran Tasch has: its variables, and its file. The keys in that file are Berth's too. */
public final class TaschSettings {
    private static final Path SYSTEM_FILE = Path.of("/etc/tasch/config.yaml");
    private static final String REPORT_ADDRESS = "TASCH_GRPC_ADDR";
    private static final Map<String, String> VARIABLES_BY_KEY = Map.of(
            "master_addr", "TASCH_MASTER_ADDR",
            "advertise_addr", "TASCH_ADVERTISE_ADDR",
            "ports.gossip", "TASCH_GOSSIP_PORT",
            "ports.grpc", "TASCH_GRPC_PORT",
            "ports.zmq", "TASCH_ZMQ_PORT",
            "ports.metrics", "TASCH_METRICS_PORT");

    /** Tasch's scripts find a job's row with grep, which needs an id that is no part of another, nor of a priority. */
    private static final String LONG_IDS = "10000001";

    private TaschSettings() {}

    /**
     * Copies Tasch's file to a usual home that has never been configured or used, and returns where it came from. From
     * then on the home is like any other, so every command agrees on the settings.
     */
    public static Optional<Path> adopt(Home home, Map<String, String> env) {
        return adopt(home, env, SYSTEM_FILE);
    }

    static Optional<Path> adopt(Home home, Map<String, String> env, Path systemFile) {
        if (Home.isNamed(env)
                || Files.exists(home.configFile(), LinkOption.NOFOLLOW_LINKS)
                || Files.exists(home.keys())) {
            return Optional.empty();
        }
        Optional<Path> found = Stream.of(systemFile, home.directory().resolveSibling(".tasch/config.yaml"))
                .filter(Home::isGuarded)
                .filter(Files::isReadable)
                .findFirst();
        found.ifPresent(file -> {
            // A fault is to be named in the file that its owner knows.
            Settings.load(home, found, Map.of());

            home.create();
            PrivateFiles.writeAtomically(home.configFile(), withLongIds(file).getBytes(UTF_8));
        });
        return found;
    }

    private static String withLongIds(Path file) {
        try {
            return ConfigEditor.edited(file, Map.of("first_job_id", LONG_IDS));
        } catch (ConfigException takesNoFurtherLine) {
            return YamlReader.textOf(file);
        }
    }

    static Optional<String> variableFor(String key) {
        return Optional.ofNullable(VARIABLES_BY_KEY.get(key));
    }

    static List<String> warnings(Map<String, String> env) {
        return env.getOrDefault(REPORT_ADDRESS, "").isBlank()
                ? List.of()
                : List.of(
                        REPORT_ADDRESS
                                + " is not needed, and is ignored: a worker reports to whichever master leads, and finds it through master_addr.");
    }
}
