package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import io.berth.cli.client.BerthClient;
import io.berth.cli.client.Retry;
import io.berth.cli.output.ExplanationText;
import io.berth.cli.output.Json;
import io.berth.cli.output.Printable;
import io.berth.cli.output.ScheduleText;
import io.berth.cli.output.SchedulingJson;
import io.berth.cli.output.Terminal;
import java.util.function.UnaryOperator;

/** What the commands that submit have in common. */
final class Submissions {
    private Submissions() {}

    /** Safe to repeat through an outage, because every try carries the same key. */
    static SubmitResponse submit(BerthClient client, SubmitRequest request, Terminal terminal) {
        SubmitResponse response = Retry.forSubmission(terminal::say).call(() -> client.submit(request));
        response.getWarningsList().forEach(terminal::warn);
        return response;
    }

    /** The whole of a command that submits and does not stay. {@code idText} is what it prints for a new job. */
    static int submitAndReport(
            Invocation invocation, SubmitRequest request, boolean json, UnaryOperator<String> idText) {
        Terminal terminal = invocation.terminal();
        SubmitResponse response = submit(invocation.connectOrStart(), request, terminal);
        if (json) {
            Json.print(terminal, out -> SchedulingJson.submission(out, response));
        } else if (request.getDryRun()) {
            ExplanationText.printDryRun(terminal, response.getExplanation());
        } else if (response.hasSchedule()) {
            terminal.print(Printable.line(response.getSchedule().getName()));
        } else {
            terminal.print(idText.apply(response.getId()));
        }
        if (response.hasSchedule() && !json) {
            terminal.say(ScheduleText.nextRun(response.getSchedule()));
        }
        return BerthCommand.OK;
    }
}
