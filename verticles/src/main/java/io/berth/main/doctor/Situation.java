package io.berth.main.doctor;

import io.berth.api.BerthException;
import io.berth.api.CommandLines;
import io.berth.cli.client.LocalNode;
import io.berth.cli.client.Login;
import io.berth.cli.client.TokenVariable;
import io.berth.config.ConfigException;
import io.berth.config.Endpoint;
import io.berth.config.Home;
import io.berth.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Which node and cluster the caller's commands would go to, read once for all the checks.
 *
 * @param running also while it starts, when it has no endpoint
 * @param loaded empty if the settings are faulty, or not the caller's concern
 * @param faults why the settings, the login or the node's state could not be read
 */
record Situation(
        Home home,
        Optional<Path> config,
        Map<String, String> environment,
        Owner owner,
        Optional<Login> login,
        boolean running,
        Optional<Endpoint> endpoint,
        Optional<Settings.Loaded> loaded,
        List<String> faults) {

    /** Of this machine's node. */
    enum Owner {
        CALLER,
        ANOTHER_ACCOUNT,
        /** The caller only sends commands elsewhere. */
        NOBODY
    }

    static Situation find(Home located, Optional<Path> config, Map<String, String> environment) {
        List<String> faults = new ArrayList<>();
        Optional<Login> login = attempt(
                faults,
                () -> Login.read(Home.own(environment))
                        .map(stored -> TokenVariable.in(environment)
                                .map(stored::withToken)
                                .orElse(stored)));
        boolean configured = config.isPresent() || Files.exists(located.configFile());
        Home home = attempt(faults, () -> Optional.of(LocalNode.nearestHome(located, config, environment)))
                .orElse(located);

        LocalNode node = new LocalNode(home, environment);
        boolean running = attempt(faults, () -> Optional.of(node.isRunning())).orElse(false);
        Owner owner = isAnothers(home, node) ? Owner.ANOTHER_ACCOUNT : Owner.CALLER;
        if (login.isPresent() && !running && (!configured || owner == Owner.ANOTHER_ACCOUNT)) {
            owner = Owner.NOBODY;
        }
        return new Situation(
                home,
                config,
                environment,
                owner,
                login,
                running,
                running ? attempt(faults, node::endpoint) : Optional.empty(),
                owner == Owner.CALLER
                        ? attempt(faults, () -> Optional.of(Settings.load(home, config, environment)))
                        : Optional.empty(),
                List.copyOf(faults));
    }

    Optional<Settings> settings() {
        return loaded.map(Settings.Loaded::settings);
    }

    /** Runs a check that needs the settings of a node of the caller's, or says why there are none. */
    List<Finding> withSettings(Function<Settings, List<Finding>> check) {
        return settings().map(check).orElseGet(() -> Finding.skipped(whyNoSettings()));
    }

    String whyNoSettings() {
        return switch (owner) {
            case CALLER -> "The settings could not be read.";
            case ANOTHER_ACCOUNT -> "The node is another account's. Its owner can check this.";
            case NOBODY -> "This machine runs no node.";
        };
    }

    Path configFile() {
        return config.orElse(home.configFile());
    }

    String startCommand() {
        return isService()
                ? "`sudo systemctl start berth`"
                : "`berth start --detach"
                        + config.map(file -> " --config " + quote(file)).orElse("") + "`";
    }

    String restartCommand() {
        return isService() ? "`sudo systemctl restart berth`" : "`berth stop --now` and " + startCommand();
    }

    /** As one word for the shell. */
    static String quote(Object word) {
        return CommandLines.quote(word.toString());
    }

    /** The home, or the nearest folder above one that has yet to be made. */
    Path nearestFolder() {
        Path folder = home.directory();
        while (!Files.exists(folder) && folder.getParent() != null) {
            folder = folder.getParent();
        }
        return folder;
    }

    private boolean isService() {
        return home.isSystem() && Files.isDirectory(Path.of("/run/systemd/system"));
    }

    /** A home that its owner has shut themselves out of is a fault of theirs to mend. */
    private static boolean isAnothers(Home home, LocalNode node) {
        String caller = System.getProperty("user.name");
        if (!node.belongsToAnother()) {
            return home.isSystem() && !caller.equals("root") && !Files.isWritable(home.directory());
        }
        try {
            return !Files.getOwner(home.directory()).getName().equals(caller);
        } catch (IOException hidden) {
            return true;
        }
    }

    private static <T> Optional<T> attempt(List<String> faults, Supplier<Optional<T>> reading) {
        try {
            return reading.get();
        } catch (ConfigException | BerthException fault) {
            faults.add(String.valueOf(fault.getMessage()));
            return Optional.empty();
        }
    }
}
