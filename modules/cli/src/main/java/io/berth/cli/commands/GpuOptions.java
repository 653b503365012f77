package io.berth.cli.commands;

import io.berth.api.Text;
import io.berth.api.v1.SubmitRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How much GPU a job wants, and which. The node derives the count that an option implies. */
final class GpuOptions {
    @Option(
            names = "--gpus",
            paramLabel = "[MODEL:]N",
            converter = GpuAmount.Converter.class,
            description =
                    "Whole GPUs, or a share of one such as 0.25 (default 0). MODEL is part of the card's name, as in A100:2.")
    @Nullable
    GpuAmount amount;

    @Option(
            names = "--gpu-memory",
            paramLabel = "SIZE",
            converter = Converters.Mebibytes.class,
            description = "A share of one GPU, by memory, such as 8G.")
    @Nullable
    Integer memoryMebibytes;

    @Option(names = "--gpu-slot", description = "A share of the least loaded GPU: one of the node's gpu_slots.")
    boolean slot;

    @Option(
            names = "--prefer-gpus",
            paramLabel = "LIST",
            converter = GpuIndices.Converter.class,
            description = "The GPUs with these indices if they are free, such as 1,3.")
    @Nullable
    GpuIndices preferred;

    @Option(
            names = "--force-gpus",
            paramLabel = "LIST",
            converter = GpuIndices.Converter.class,
            description = "Only the GPUs with these indices, however long that takes.")
    @Nullable
    GpuIndices forced;

    void addTo(SubmitRequest.Builder request) {
        check();
        request.setGpuSlot(slot);
        if (preferred != null) {
            request.addAllPreferGpus(preferred.indices());
        }
        if (forced != null) {
            request.addAllForceGpus(forced.indices());
        }
        if (amount != null) {
            request.setGpus(amount.count()).setGpuModel(amount.model());
        }
        if (memoryMebibytes != null) {
            request.setGpuMemoryMb(memoryMebibytes);
        }
    }

    boolean saysHowMuch() {
        return amount != null || memoryMebibytes != null || slot;
    }

    private void check() {
        if (memoryMebibytes != null && memoryMebibytes == 0) {
            throw new UsageException("--gpu-memory must be more than 0");
        }
        List<String> shares = waysOfSharing();
        if (shares.size() > 1) {
            throw new UsageException(
                    String.join(" and ", shares) + " exclude each other: each is a way to share a GPU");
        }
        boolean several = (forced != null && forced.indices().size() > 1) || (amount != null && amount.count() > 1);
        if (!shares.isEmpty() && several) {
            throw new UsageException(shares.get(0) + " is a share of one GPU, so the job cannot ask for several");
        }
        boolean wanted = !shares.isEmpty() || forced != null || preferred != null;
        if (amount != null && amount.count() == 0 && wanted) {
            throw new UsageException("--gpus 0 asks for no GPU, so it excludes the other GPU options");
        }
    }

    private List<String> waysOfSharing() {
        List<String> ways = new ArrayList<>();
        if (amount != null && amount.isShare()) {
            ways.add("--gpus " + Text.number(amount.count()));
        }
        if (memoryMebibytes != null) {
            ways.add("--gpu-memory");
        }
        if (slot) {
            ways.add("--gpu-slot");
        }
        return ways;
    }
}
