package io.berth.config;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One reading of a node's file and variables: what they come to, and where each setting came from. */
public final class Configuration {
    private final Optional<Path> file;
    private final Section root;
    private final Settings.Loaded loaded;

    private Configuration(Optional<Path> file, Map<String, String> env) {
        this.file = file;
        this.root =
                Section.root(file.map(YamlReader::readFile).map(Value::entries).orElse(Map.of()), env);
        Settings settings = Settings.read(root, env);
        List<String> warnings = new ArrayList<>(root.unknownKeys());
        warnings.addAll(TaschSettings.warnings(env));
        this.loaded = new Settings.Loaded(settings, warnings);
    }

    /**
     * Reads the named file, or else the home's if it has one, under the {@code BERTH_<KEY>} variables. Throws
     * {@link ConfigException} at the first fault.
     */
    public static Configuration read(Home home, Optional<Path> explicitFile, Map<String, String> env) {
        // A dangling link is a configuration that cannot be read, not the absence of one.
        return new Configuration(
                explicitFile.or(() ->
                        Optional.of(home.configFile()).filter(path -> Files.exists(path, LinkOption.NOFOLLOW_LINKS))),
                env);
    }

    public Optional<Path> file() {
        return file;
    }

    public Settings.Loaded loaded() {
        return loaded;
    }

    /** Every one, written or not. The entries of a list are numbered from 0, as in {@code pools.0.kind}. */
    public List<Setting> settings() {
        return root.settings();
    }
}
