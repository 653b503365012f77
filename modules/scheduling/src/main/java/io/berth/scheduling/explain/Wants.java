package io.berth.scheduling.explain;

import static io.berth.api.Text.count;
import static java.util.stream.Collectors.joining;

import io.berth.api.Text;
import io.berth.api.Units;
import io.berth.api.records.Resources;
import io.berth.config.Sizes;

/** What a task needs, in words. */
final class Wants {
    private Wants() {}

    static String gpus(Resources needs) {
        String make = needs.getGpuModel().isEmpty() ? needs.getGpuVendor() : needs.getGpuModel();
        String kind = make.isEmpty() ? "GPU" : "'" + make + "' GPU";
        String forced = needs.getForcedGpusList().stream().map(String::valueOf).collect(joining(","));
        String which = forced.isEmpty() ? "" : " (forced: " + forced + ")";
        if (needs.getGpuSlot()) {
            return "a " + kind + " slot" + which;
        }
        if (needs.getGpuMemoryMb() > 0) {
            return Sizes.formatMebibytes(needs.getGpuMemoryMb()) + " of a " + kind + which;
        }
        if (isShare(needs)) {
            return Text.number(Units.gpus(needs.getGpuShareMillionths())) + " of a " + kind + which;
        }
        return count(needs.getGpuCount(), kind) + which;
    }

    static boolean isShare(Resources needs) {
        return needs.getGpuCount() > 0 && needs.getGpuShareMillionths() < Units.WHOLE_GPU;
    }

    static String cpus(Resources needs) {
        return count(Units.cpus(needs.getCpuMillis()), "CPU");
    }

    static String memory(Resources needs) {
        return Sizes.formatMebibytes(needs.getMemoryMb()) + " of memory";
    }
}
