package io.berth.cli.output;

import io.berth.api.v1.Gpu;
import io.berth.api.v1.Node;
import java.util.List;

/** A GPU with the name of its node. */
public record NodeGpu(String node, Gpu gpu) {
    public static List<NodeGpu> allOf(List<Node> nodes) {
        return nodes.stream()
                .flatMap(node -> node.getGpusList().stream().map(gpu -> new NodeGpu(node.getName(), gpu)))
                .toList();
    }
}
