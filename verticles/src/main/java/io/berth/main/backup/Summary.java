package io.berth.main.backup;

import io.berth.api.Text;
import io.berth.cli.output.Fields;
import io.berth.cli.output.Json;
import io.berth.config.Sizes;
import io.berth.store.Snapshot;

/** What a backup holds, as both commands show it. */
final class Summary {
    private Summary() {}

    static Fields add(Fields fields, Snapshot.Contents contents) {
        return fields.add(
                        "Jobs",
                        contents.waiting() + " waiting, " + contents.running() + " running, " + contents.ended()
                                + " ended")
                .add(
                        "Also",
                        Text.count((double) contents.schedules(), "schedule") + ", "
                                + Text.count((double) contents.tokens(), "token") + ", usage, keys and settings");
    }

    static Json write(Json json, Manifest manifest, Snapshot.Contents contents) {
        return json.field("time", manifest.time().toString())
                .field("node", manifest.node())
                .field("current", manifest.current())
                .field("waiting_jobs", contents.waiting())
                .field("running_jobs", contents.running())
                .field("ended_jobs", contents.ended())
                .field("schedules", contents.schedules())
                .field("tokens", contents.tokens());
    }

    /** Rounded up. */
    static String size(long bytes) {
        return bytes < 1 << 20 ? (bytes >> 10) + 1 + " KiB" : Sizes.formatMebibytes((bytes >> 20) + 1);
    }
}
