package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** One job on several nodes at once. */
final class GangOptions {
    @Option(
            names = "--nodes",
            paramLabel = "N",
            converter = Converters.Nodes.class,
            description = "A gang: run on this many nodes at once. GPUs, CPUs and memory are for each.")
    int nodes;

    @Option(
            names = "--gpus-per-node",
            paramLabel = "N",
            converter = Converters.WholeGpus.class,
            description = "Whole GPUs on each node of a gang.")
    @Nullable
    Integer gpusPerNode;

    @Option(
            names = "--master-port",
            paramLabel = "PORT",
            converter = Converters.Port.class,
            description = "The gang's MASTER_PORT if it is free, else the next free one (default 29500).")
    int masterPort;

    boolean isGang() {
        return nodes > 0 || gpusPerNode != null;
    }

    void addTo(SubmitRequest.Builder request, GpuOptions gpus) {
        if (!isGang()) {
            if (masterPort != 0) {
                throw new UsageException("--master-port is for a gang, so it needs --nodes");
            }
            return;
        }
        if (request.hasArray()) {
            throw new UsageException("a gang runs one command on each node, so it excludes --array");
        }
        request.setNodes(Math.max(1, nodes)).setMasterPort(masterPort);
        if (gpusPerNode != null) {
            if (gpus.saysHowMuch()) {
                throw new UsageException(
                        "--gpus-per-node excludes --gpus, --gpu-memory and --gpu-slot, which are for each node too");
            }
            request.setGpus(gpusPerNode);
        }
    }
}
