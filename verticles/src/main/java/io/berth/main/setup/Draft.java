package io.berth.main.setup;

import io.berth.api.Text;
import io.berth.config.ConfigEditor;
import io.berth.config.ConfigException;
import io.berth.config.HostPort;
import io.berth.config.Ports;
import io.berth.config.Settings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The configuration as the wizard has it so far. Each change is checked as a start would check it. Immutable. */
record Draft(Path file, Map<String, String> changes, Settings settings) {
    static Draft of(Path file) {
        return new Draft(file, Map.of(), ConfigEditor.settingsIn(ConfigEditor.edited(file, Map.of())));
    }

    /** Quoted, so that an answer is one value whatever it holds. An empty one removes the setting. */
    Draft with(String key, String text) {
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw new ConfigException(key + " cannot hold control characters.");
        }
        return withYaml(
                key, text.isEmpty() || text.matches("\\w[\\w.-]*") ? text : "'" + text.replace("'", "''") + "'");
    }

    Draft withPorts(String gossip, String bus, String grpc, String metrics) {
        for (String port : List.of(gossip, bus, grpc, metrics)) {
            checkPort(port);
        }
        Ports ports = settings.ports();
        List<String> before = Stream.of(ports.gossip(), ports.bus(), ports.grpc(), ports.metrics())
                .map(port -> Integer.toString(port.number()))
                .toList();
        String pilots =
                ports.pilots().configured() ? ", pilots: " + ports.pilots().number() : "";
        // Defaults that are left unwritten can give way to another program.
        return before.equals(List.of(gossip, bus, grpc, metrics))
                ? this
                : withYaml(
                        "ports",
                        "{gossip: " + gossip + ", bus: " + bus + ", grpc: " + grpc + ", metrics: " + metrics + pilots
                                + "}");
    }

    static String checkPort(String text) {
        if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > HostPort.HIGHEST_PORT) {
            throw new ConfigException("Expected a port from 1 to 65535, or 0 for any free one, but found '"
                    + Text.abbreviate(text, 40) + "'.");
        }
        return text;
    }

    String text() {
        return ConfigEditor.edited(file, changes);
    }

    Draft withYaml(String key, String yaml) {
        Map<String, String> more = new LinkedHashMap<>(changes);
        more.put(key, yaml);
        return new Draft(file, more, ConfigEditor.settingsIn(ConfigEditor.edited(file, more)));
    }
}
