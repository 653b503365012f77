package io.berth.cli.commands;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Text;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.Node;
import io.berth.cli.client.BerthClient;
import io.berth.cli.output.Terminal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Cancel the tasks that hold these GPUs.", "Waiting jobs may then take them."},
        footer = {"  berth gpus release 0 1", "  berth gpus release 3 --node gpu-7"})
public final class ReleaseGpusCommand implements BerthCommand {
    @Parameters(
            paramLabel = "INDEX",
            arity = "1..*",
            split = ",",
            converter = Converters.GpuIndex.class,
            description = "The GPUs, as `berth gpus` numbers them.")
    Set<Integer> indices = new LinkedHashSet<>();

    @Option(names = "--node", paramLabel = "NAME", description = "The GPUs of that node, not of this one.")
    @Nullable
    String nodeName;

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        Terminal terminal = invocation.terminal();
        if (nodeName == null && invocation.login().isPresent()) {
            throw new UsageException("you are logged in to a cluster, so name the node with --node");
        }
        BerthClient client = invocation.connect();
        Node node = find(
                client.listNodes(),
                nodeName == null ? invocation.nearestNode().awaitReady().nodeName() : nodeName);

        boolean allExist = true;
        Set<String> tasks = new LinkedHashSet<>();
        for (int index : indices) {
            Optional<Gpu> gpu = node.getGpusList().stream()
                    .filter(card -> card.getIndex() == index)
                    .findFirst();
            if (gpu.isEmpty()) {
                terminal.say(node.getName() + " has no GPU " + index + "; `berth gpus` lists them");
                allExist = false;
            } else if (gpu.get().getHoldersCount() == 0) {
                terminal.say("GPU " + index + " of " + node.getName() + " is already free");
            } else {
                gpu.get().getHoldersList().forEach(holder -> tasks.add(holder.getTask()));
            }
        }
        int exitCode = Cancellations.cancelAndReport(tasks, client, terminal, json.enabled);
        return allExist ? exitCode : FAILED;
    }

    private static Node find(List<Node> nodes, String name) {
        return nodes.stream()
                .filter(node -> node.getName().equals(name))
                .findFirst()
                .orElseThrow(() -> new BerthException(
                        ErrorCode.NOT_FOUND,
                        "there is no node '" + Text.abbreviate(name, 40) + "'; `berth nodes` lists them."));
    }
}
