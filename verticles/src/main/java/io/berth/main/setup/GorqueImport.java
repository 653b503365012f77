package io.berth.main.setup;

import com.google.protobuf.ByteString;
import io.berth.api.Text;
import io.berth.batch.script.ScriptText;
import io.berth.cli.caller.InputFile;
import io.berth.config.ConfigException;
import io.berth.config.PoolSettings;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.Json;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;

/** Turns Gorque's configuration into settings: its hosts become an SSH pool with one job to a node, and its user limits are kept. */
final class GorqueImport {
    private static final int MOST_BYTES = 1 << 20;

    private final InputFile file;
    private final JsonObject gorque;

    GorqueImport(String name, String directory) {
        file = InputFile.named("Gorque's configuration", name);
        ByteString bytes = file.read(directory, MOST_BYTES);
        if (bytes.size() > MOST_BYTES) {
            throw refusal("is too large to be one.");
        }
        try {
            gorque = new JsonObject(ScriptText.of(bytes).bytes().toStringUtf8());
        } catch (DecodeException e) {
            throw refusal(
                    "is not a JSON object: " + String.valueOf(e.getMessage()).replaceAll("\\s+", " ") + ".");
        }
    }

    /** JSON is YAML too, so what was read stays text whatever it holds, and is checked as any setting is. */
    Draft addTo(Draft draft) {
        if (!(gorque.getValue("hosts") instanceof JsonArray hosts) || hosts.isEmpty()) {
            throw refusal("needs \"hosts\", a list such as [\"gpu1\", \"gpu2\"].");
        }
        String pool = "{name: gorque, kind: ssh, hosts: " + hosts.encode() + ", max_jobs: 1, gpus: 1}";
        Object limits = gorque.getValue("user_jobs");
        Draft imported;
        try {
            imported = draft.withYaml("pools", "[" + pool + "]");
            imported = limits == null
                    ? imported
                    : imported.withYaml("user_jobs", Json.encode(limits).replace("\":", "\": "));
        } catch (ConfigException bad) {
            throw refusal("cannot be used: "
                    + String.valueOf(bad.getMessage()).replaceFirst("^the new configuration, line [0-9]+: ", ""));
        }
        List<PoolSettings> before = draft.settings().pools();
        if (!before.isEmpty() && !before.equals(imported.settings().pools())) {
            throw new ConfigException(draft.file()
                    + " already has pools, which an import would replace. Remove them, or add this one by hand: "
                    + pool);
        }
        return imported;
    }

    /** What differs from Gorque, and is the admin's to decide. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        notes.add(
                "the pool 'gorque' logs in to its hosts as this account, so it takes only this account's jobs and admins' until it lists `users`");
        notes.add("a job file's priority above 11 needs an admin, or a min_priority below 0");
        List<String> unused = gorque.fieldNames().stream()
                .filter(key -> !key.equals("hosts") && !key.equals("user_jobs"))
                .toList();
        if (!unused.isEmpty()) {
            notes.add("not imported, since Berth keeps scripts and logs itself: "
                    + Text.abbreviate(String.join(", ", unused), 200));
        }
        return notes;
    }

    private ConfigException refusal(String predicate) {
        return new ConfigException(file.title() + " " + predicate);
    }
}
