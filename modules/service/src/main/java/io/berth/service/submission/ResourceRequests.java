package io.berth.service.submission;

import static io.berth.service.calls.Checks.label;
import static io.berth.service.calls.Checks.require;

import io.berth.api.Limits;
import io.berth.api.Units;
import io.berth.api.records.Resources;
import io.berth.api.v1.SubmitRequest;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Checks what a submission asks to reserve, and fills in the GPU count that its other fields imply. */
final class ResourceRequests {
    private static final double SMALLEST_FRACTION = 0.001;

    private ResourceRequests() {}

    static Resources.Builder check(SubmitRequest request) {
        double cpus = request.hasCpus() ? request.getCpus() : 1;
        require(
                cpus == 0 || (cpus >= SMALLEST_FRACTION && cpus <= Limits.CPUS),
                "cpus must be 0, or from 0.001 to " + Limits.CPUS + ", got " + cpus + ".");
        require(request.getMemoryMb() >= 0, "memory_mb must be at most " + Integer.MAX_VALUE + ".");
        require(request.getGpuMemoryMb() >= 0, "gpu_memory_mb must be at most " + Integer.MAX_VALUE + ".");
        Resources.Builder needs = Resources.newBuilder()
                .setCpuMillis((int) Math.round(cpus * Units.WHOLE_CPU))
                .setMemoryMb(request.getMemoryMb())
                .setMemoryIsLimit(request.getMemoryMb() > 0)
                .setExclusive(request.getExclusive())
                .setGpuMemoryMb(request.getGpuMemoryMb())
                .setGpuSlot(request.getGpuSlot())
                .setGpuModel(label(request.getGpuModel(), "GPU model").strip().toLowerCase(Locale.ROOT));
        indices(request.getPreferGpusList(), "prefer_gpus").forEach(needs::addPreferredGpus);
        indices(request.getForceGpusList(), "force_gpus").forEach(needs::addForcedGpus);
        return withGpuAmount(needs, request.getGpus());
    }

    private static Resources.Builder withGpuAmount(Resources.Builder needs, double gpus) {
        boolean fraction = gpus >= SMALLEST_FRACTION && gpus < 1;
        require(
                fraction || (gpus >= 0 && gpus <= Limits.GPUS && gpus == Math.rint(gpus)),
                "gpus must be a whole number from 0 to " + Limits.GPUS + ", or a share of one from 0.001, got " + gpus
                        + ".");
        int shares = (fraction ? 1 : 0) + (needs.getGpuMemoryMb() > 0 ? 1 : 0) + (needs.getGpuSlot() ? 1 : 0);
        require(shares <= 1, "share a GPU by a fraction, by gpu_memory_mb or by gpu_slot, not by several of them.");
        boolean wanted = shares > 0
                || needs.getPreferredGpusCount() > 0
                || !needs.getGpuModel().isEmpty();
        int count = Math.max(Math.max((int) gpus, needs.getForcedGpusCount()), wanted ? 1 : 0);
        require(shares == 0 || count == 1, "a share is of one GPU, and this job asks for " + count + ".");
        if (fraction) {
            // Rounded down, so that three thirds fit one card.
            int millionths = BigDecimal.valueOf(gpus)
                    .multiply(BigDecimal.valueOf(Units.WHOLE_GPU))
                    .intValue();
            return needs.setGpuCount(1).setGpuShareMillionths(millionths);
        }
        return needs.setGpuCount(count).setGpuShareMillionths(count > 0 && shares == 0 ? Units.WHOLE_GPU : 0);
    }

    private static List<Integer> indices(List<Integer> indices, String field) {
        require(
                indices.stream().allMatch(index -> index >= 0 && index < Limits.GPUS),
                field + " must hold indices from 0 to " + (Limits.GPUS - 1) + ".");
        return indices.stream().distinct().toList();
    }
}
