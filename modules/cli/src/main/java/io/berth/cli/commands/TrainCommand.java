package io.berth.cli.commands;

import static java.util.stream.Collectors.joining;

import io.berth.api.Text;
import io.berth.api.v1.SubmitRequest;
import io.berth.cli.caller.RawText;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Queue a job on several nodes as Tasch did; `berth submit --nodes` is the usual way.",
            "By default it has 2 nodes with 1 GPU each. Options may follow the command."
        },
        footer = {"  berth jobs train --nodes 4 --gpus-per-node 8 'torchrun train.py'"})
public final class TrainCommand implements BerthCommand {
    private static final int DEFAULT_NODES = 2;
    private static final String HAS_A_GPU = "ad.gpu_count >= 1";

    @Parameters(paramLabel = "CMD", description = "A line for the shell of each node.")
    String line = "";

    @Option(
            names = {"--requirement", "--require"},
            paramLabel = "EXPR",
            description = "CEL that each node must meet (default: " + HAS_A_GPU + ", unless it wants no GPU).")
    @Nullable
    String requirement;

    @Mixin
    JobOptions options = new JobOptions();

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        GangOptions gang = options.gang;
        if (gang.nodes == 0) {
            gang.nodes = DEFAULT_NODES;
        }
        if (gang.gpusPerNode == null && !options.gpus.saysHowMuch()) {
            gang.gpusPerNode = 1;
        }
        options.array.requireRangeIfCapped();
        options.splitVariablesAtCommas(invocation.terminal());
        SubmitRequest.Builder request = options.toRequest(invocation.caller())
                .addRawArgv(RawText.encode(line))
                .setRawShell(true)
                .setReserveFromRequire(true);
        request.setRequire(requirement != null ? requirement : request.getGpus() > 0 ? HAS_A_GPU : "");
        return Submissions.submitAndReport(invocation, request.build(), json.enabled, id -> report(id, request));
    }

    private static String report(String id, SubmitRequest.Builder request) {
        String ranks = IntStream.range(0, request.getNodes())
                .mapToObj(rank -> id + "." + rank)
                .collect(joining(", "));
        return String.join(
                "\n",
                "Group ID: " + id,
                "Nodes: " + request.getNodes(),
                "GPUs/node: " + Text.number(request.getGpus()),
                "Status: QUEUED",
                "Rank jobs: " + ranks);
    }
}
