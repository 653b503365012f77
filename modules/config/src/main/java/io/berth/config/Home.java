package io.berth.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Where a node keeps its configuration and state. Every name in that directory is given here. Immutable. */
public final class Home {
    private static final String CONFIG_NAME = "config.yaml";
    private static final Home SYSTEM = system(Path.of("/etc/berth"), Path.of("/var/lib/berth"));

    private final Path directory;
    private final Path configFile;
    private final boolean system;

    private Home(Path directory, Path configFile, boolean system) {
        this.directory = directory;
        this.configFile = configFile;
        this.system = system;
    }

    /** {@code $BERTH_HOME}; else the user's own, unless only the machine's system node is configured. The variable may name that too. */
    public static Home locate(Map<String, String> env) {
        return locate(env, SYSTEM);
    }

    static Home locate(Map<String, String> env, Home system) {
        Home own = own(env);
        return (isNamed(env) && !own.directory.normalize().equals(system.directory))
                        || !isGuarded(system.configFile)
                        || Files.exists(own.configFile)
                        || !Files.exists(system.configFile)
                ? own
                : system;
    }

    /** On Windows, a path such as /etc lies on the current drive, where any account may make it and plant settings. */
    static boolean isGuarded(Path systemPath) {
        return systemPath.isAbsolute();
    }

    public static boolean isNamed(Map<String, String> env) {
        return !env.getOrDefault("BERTH_HOME", "").isEmpty();
    }

    /** Where root's node is unless root has named another home. */
    public static List<Home> usualForRoot() {
        return isGuarded(SYSTEM.configFile) ? List.of(SYSTEM, at(Path.of("/root/.berth"))) : List.of();
    }

    /** {@code $BERTH_HOME}, or else the user's own, whatever the machine has. */
    public static Home own(Map<String, String> env) {
        String named = env.getOrDefault("BERTH_HOME", "");
        String userHome = env.getOrDefault("HOME", "");
        try {
            if (!named.isEmpty()) {
                return at(Path.of(named));
            }
            return at(Path.of(userHome.isEmpty() ? System.getProperty("user.home") : userHome, ".berth"));
        } catch (InvalidPathException e) {
            throw new ConfigException(
                    "Cannot use " + Quoting.quote(e.getInput()) + " as Berth's home: " + e.getReason()
                            + ". Set BERTH_HOME to another directory.",
                    e);
        }
    }

    public static Home at(Path directory) {
        Path absolute = directory.toAbsolutePath();
        return new Home(absolute, absolute.resolve(CONFIG_NAME), false);
    }

    static Home system(Path configDirectory, Path stateDirectory) {
        return new Home(stateDirectory, configDirectory.resolve(CONFIG_NAME), true);
    }

    /** Makes the directory, for its owner alone. One that exists keeps its mode. */
    public void create() {
        try {
            PrivateFiles.createDirectory(directory);
        } catch (IOException e) {
            throw ConfigException.cannot(
                    "create Berth's home " + directory, e, "Set BERTH_HOME to a directory that you can write to.");
        }
    }

    public Path directory() {
        return directory;
    }

    public boolean isSystem() {
        return system;
    }

    public Path configFile() {
        return configFile;
    }

    public Path tokenFile() {
        return directory.resolve("token");
    }

    public Path loginFile() {
        return directory.resolve("login");
    }

    public Path database() {
        return directory.resolve("berth.db");
    }

    public Path keys() {
        return directory.resolve("keys");
    }

    public Path jobLogs() {
        return directory.resolve("logs");
    }

    /** The copies of the logs of this node's pilots, in a folder for each. */
    public Path pilotLogs() {
        return directory.resolve("pilot-logs");
    }

    public Path workDirectories() {
        return directory.resolve("work");
    }

    public Path supervisor() {
        return directory.resolve("supervisor");
    }

    /** A directory for each pool that runs here. */
    public Path pools() {
        return directory.resolve("pools");
    }

    /** A record of each placeholder that the node has in a batch system. */
    public Path placeholders() {
        return directory.resolve("placeholders");
    }

    public Path nodeIdFile() {
        return directory.resolve("node-id");
    }

    /** The last hour's load, for the dashboard's charts. */
    public Path activityFile() {
        return directory.resolve("activity");
    }

    /** What {@code berth ui} has a browser open. */
    public Path signInPage() {
        return directory.resolve("sign-in.html");
    }

    public Path httpPortFile() {
        return directory.resolve("http-port");
    }

    public Path pilotPortFile() {
        return directory.resolve("pilot-port");
    }

    public Path nativeLibraries() {
        return directory.resolve("native");
    }

    /** The newest of the rotated files; the older ones end in 1 and 2. */
    public Path daemonLog() {
        return directory.resolve("berth.log.0");
    }

    /** What a detached daemon writes to its own stdout and stderr. */
    public Path startupLog() {
        return directory.resolve("startup.log");
    }

    Path lockFile() {
        return directory.resolve("berth.lock");
    }

    Path pidFile() {
        return directory.resolve("berth.pid");
    }

    Path endpointFile() {
        return directory.resolve("endpoint");
    }

    @Override
    public String toString() {
        return directory.toString();
    }
}
