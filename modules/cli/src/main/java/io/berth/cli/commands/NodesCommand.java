package io.berth.cli.commands;

import io.berth.api.v1.Node;
import io.berth.cli.output.Json;
import io.berth.cli.output.NodeJson;
import io.berth.cli.output.NodeText;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "List the nodes.",
            "CPUS, MEMORY and GPUS show what is reserved, out of what there is.",
            "POOL is the pool of a pilot. ENFORCES is how the node holds jobs to their grants."
        },
        footer = {"  berth nodes", "  berth nodes --json | jq '.[].ad'    # what --require sees"})
public final class NodesCommand implements BerthCommand {
    @Option(names = "--long", description = "Each node's hardware on lines of its own, as Tasch shows it.")
    boolean detailed;

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        List<Node> nodes = invocation.connect().listNodes();
        if (json.enabled) {
            Json.print(invocation.terminal(), out -> out.array(nodes, NodeJson::node));
        } else if (detailed) {
            nodes.forEach(node -> invocation.terminal().print(NodeText.hardware(node)));
        } else {
            NodeText.nodeTable(invocation.terminal()).print(nodes);
        }
        return OK;
    }
}
