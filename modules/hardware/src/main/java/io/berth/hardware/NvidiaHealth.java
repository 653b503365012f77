package io.berth.hardware;

import java.util.Locale;
import java.util.Optional;

/** What a {@code gpu} element of nvidia-smi's report says against its card, as a clause about the card. Pure. */
final class NvidiaHealth {
    private NvidiaHealth() {}

    /** What its jobs do not survive. */
    static Optional<String> fault(Element gpu) {
        String action = recoveryAction(gpu);
        if (anyFieldSays(gpu, "GPU is lost")) {
            return Optional.of("has fallen off the bus");
        }
        if (action.contains("reboot")) {
            return Optional.of("asks for a reboot of its machine");
        }
        if ((action.contains("reset") && !action.contains("drain"))
                || isYes(gpu, "gpu_reset_status", "reset_required")
                || anyFieldSays(gpu, "GPU requires reset")) {
            return Optional.of("asks for a reset");
        }
        return Optional.empty();
    }

    /** What rules out new work, but lets running work finish. */
    static Optional<String> caution(Element gpu) {
        if (recoveryAction(gpu).contains("drain") || isYes(gpu, "gpu_reset_status", "drain_and_reset_recommended")) {
            return Optional.of("asks to be drained");
        }
        if (isYes(gpu, "remapped_rows", "remapped_row_failure")) {
            return Optional.of("has bad memory that it could not remap");
        }
        if (gpu.text("compute_mode").equals("Prohibited")) {
            return Optional.of("has the compute mode Prohibited");
        }
        return Optional.empty();
    }

    /** Newer drivers have this in the place of {@code gpu_reset_status}. */
    private static String recoveryAction(Element gpu) {
        return gpu.text("gpu_recovery_action").toLowerCase(Locale.ROOT);
    }

    private static boolean isYes(Element gpu, String... path) {
        return gpu.text(path).equals("Yes");
    }

    /** The tool writes the driver's error wherever a value should have been. */
    private static boolean anyFieldSays(Element gpu, String error) {
        return gpu.walk().anyMatch(field -> field.text().contains(error));
    }
}
