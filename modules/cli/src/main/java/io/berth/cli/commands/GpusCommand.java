package io.berth.cli.commands;

import io.berth.cli.output.Json;
import io.berth.cli.output.NodeGpu;
import io.berth.cli.output.NodeJson;
import io.berth.cli.output.NodeText;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {
            "List the GPUs and the jobs that hold them.",
            "RESERVED is what Berth has granted; BUSY, MEMORY and TEMP are measured.",
            "A card whose CONDITION is OUTSIDER or SICK takes no new job, and REASON says why."
        },
        footer = {"  berth gpus", "  berth gpus --json | jq 'map(select(.condition == \"FREE\")) | length'"})
public final class GpusCommand implements BerthCommand {
    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        List<NodeGpu> gpus = NodeGpu.allOf(invocation.connect().listNodes());
        if (json.enabled) {
            Json.print(invocation.terminal(), out -> out.array(gpus, NodeJson::gpu));
            return OK;
        }
        NodeText.gpuTable(invocation.terminal()).print(gpus);
        if (gpus.isEmpty()) {
            invocation.terminal().say("no node has a GPU; the setting `gpus` declares any that are not detected");
        }
        return OK;
    }
}
