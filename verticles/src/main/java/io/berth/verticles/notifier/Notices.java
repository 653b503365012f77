package io.berth.verticles.notifier;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.berth.api.v1.Job;
import io.berth.cli.output.JobJson;
import io.berth.cli.output.Json;
import io.berth.cli.output.Terminal;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;

/** What a hook is given. The CLI's own code writes it, so that it never drifts from {@code --json}. */
final class Notices {
    private Notices() {}

    /** One line, without the job's output, which is for its owner alone. */
    static byte[] json(Job job) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        Json.print(
                new Terminal(printed, OutputStream.nullOutputStream(), false, false), json -> JobJson.job(json, job));
        JsonObject notice = new JsonObject(printed.toString(UTF_8));
        JsonArray attempts = notice.getJsonArray("attempts");
        for (int index = 0; index < attempts.size(); index++) {
            attempts.getJsonObject(index).remove("stdout_tail");
            attempts.getJsonObject(index).remove("stderr_tail");
        }
        return (notice.encode() + "\n").getBytes(UTF_8);
    }
}
