package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import io.berth.cli.client.BerthClient;
import io.berth.cli.client.Retry;
import io.berth.cli.output.Json;
import io.berth.cli.output.Terminal;

/** What the commands that submit have in common. */
final class Submissions {
    private Submissions() {}

    /** Safe to repeat through an outage, because every try carries the same key. */
    static SubmitResponse submit(BerthClient client, SubmitRequest request, Terminal terminal) {
        SubmitResponse response = Retry.forSubmission(terminal::say).call(() -> client.submit(request));
        for (String warning : response.getWarningsList()) {
            terminal.say("warning: " + warning);
        }
        return response;
    }

    static void printJson(SubmitResponse response, Terminal terminal) {
        Json.print(
                terminal,
                json -> json.beginObject()
                        .field("id", response.getId())
                        .key("warnings")
                        .array(response.getWarningsList(), Json::text)
                        .endObject());
    }
}
