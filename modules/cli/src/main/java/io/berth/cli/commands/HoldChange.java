package io.berth.cli.commands;

import io.berth.api.v1.UpdateJobRequest;
import io.berth.cli.client.BerthClient;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code jobs hold} and {@code jobs release}, which differ only in their direction. */
abstract class HoldChange implements BerthCommand {
    private final boolean held;

    @Parameters(paramLabel = "ID", arity = "1..*", description = "The jobs.")
    List<String> ids = new ArrayList<>();

    @Mixin
    JsonOption json = new JsonOption();

    HoldChange(boolean held) {
        this.held = held;
    }

    @Override
    public int run(Invocation invocation) {
        BerthClient client = invocation.connect();
        UpdateJobRequest.Builder change = UpdateJobRequest.newBuilder().setHeld(held);
        return new JobChanges(invocation, json.enabled)
                .changeEach(ids, id -> client.updateJob(change.setId(id).build()), held ? "held" : "released");
    }
}
