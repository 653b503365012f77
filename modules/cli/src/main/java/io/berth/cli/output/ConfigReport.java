package io.berth.cli.output;

import io.berth.config.Home;
import io.berth.config.Origin;
import io.berth.config.Setting;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What {@code berth config} shows, for people and for scripts.
 *
 * @param changedSinceStart whether a node runs that was started before the file last changed
 */
public record ConfigReport(
        Home home, Optional<Path> file, List<Setting> settings, List<String> warnings, boolean changedSinceStart) {

    public void print(Terminal terminal, boolean withPlaces) {
        if (withPlaces) {
            new Fields(terminal)
                    .add("Home", home.toString())
                    .add("File", file.map(Path::toString).orElse("none; it would be " + home.configFile()))
                    .print();
            terminal.print("");
        }
        new Table<Setting>(terminal)
                .column("KEY", Setting::key)
                .column("VALUE", setting -> setting.value().orElse(""))
                .column("ORIGIN", setting -> setting.origin().toString())
                .print(settings);
        warnings.forEach(terminal::warn);
        if (changedSinceStart) {
            terminal.warn("the running node was started before " + file.orElseThrow()
                    + " last changed. It keeps its settings until it is restarted, which its jobs survive.");
        }
    }

    public void printJson(Terminal terminal) {
        Json.print(
                terminal,
                json -> json.beginObject()
                        .field("home", home.toString())
                        .key("file")
                        .text(file.map(Path::toString).orElse(null))
                        .field("changed_since_start", changedSinceStart)
                        .key("warnings")
                        .array(warnings, Json::text)
                        .key("settings")
                        .array(settings, ConfigReport::setting)
                        .endObject());
    }

    private static void setting(Json json, Setting setting) {
        Origin origin = setting.origin();
        json.beginObject()
                .field("key", setting.key())
                .key("value")
                .text(setting.value().orElse(null))
                .field("origin", origin.kind().name().toLowerCase(Locale.ROOT))
                .field("line", origin.kind() == Origin.Kind.FILE ? origin.line() : null)
                .key("variable")
                .text(origin.kind() == Origin.Kind.VARIABLE ? origin.name() : null)
                .endObject();
    }
}
