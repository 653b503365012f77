package io.berth.hardware;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import oshi.SystemInfo;
import oshi.hardware.HardwareAbstractionLayer;
import oshi.util.FileUtil;

/** The operating system, CPUs and memory, in the words of a node's ad. Calls may block. */
final class Host {
    private static final int BYTES_PER_MEBIBYTE = 1 << 20;

    // On Linux, OSHI can read all of this from /proc without unpacking and loading JNA.
    private final HardwareAbstractionLayer hardware =
            isLinux() ? new oshi.nativefree.SystemInfo().getHardware() : new SystemInfo().getHardware();

    static String os() {
        String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        return name.startsWith("mac") ? "darwin" : name.startsWith("windows") ? "windows" : name;
    }

    static String architecture() {
        String name = System.getProperty("os.arch");
        return switch (name) {
            case "x86_64" -> "amd64";
            case "aarch64" -> "arm64";
            default -> name;
        };
    }

    static String type() {
        boolean dockerOrPodman = Files.exists(Path.of("/.dockerenv")) || Files.exists(Path.of("/run/.containerenv"));
        return dockerOrPodman ? "container" : "vm_or_baremetal";
    }

    int logicalCpus() {
        return hardware.getProcessor().getLogicalProcessorCount();
    }

    String cpuModel() {
        String model = cpuModelFromProc()
                .orElseGet(
                        () -> hardware.getProcessor().getProcessorIdentifier().getName());
        return model.isBlank() ? "Unknown" : model.strip();
    }

    long totalMemoryMb() {
        return hardware.getMemory().getTotal() / BYTES_PER_MEBIBYTE;
    }

    long availableMemoryMb() {
        return hardware.getMemory().getAvailable() / BYTES_PER_MEBIBYTE;
    }

    /** Over one minute. Windows has none. */
    OptionalDouble loadAverage() {
        double load = hardware.getProcessor().getSystemLoadAverage(1)[0];
        return load < 0 ? OptionalDouble.empty() : OptionalDouble.of(load);
    }

    // OSHI's own answer waits for lshw, dmidecode and cpuid, to learn things that an ad does not hold.
    private static Optional<String> cpuModelFromProc() {
        if (!isLinux()) {
            return Optional.empty();
        }
        return FileUtil.readFile("/proc/cpuinfo").stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1))
                .findFirst();
    }

    private static boolean isLinux() {
        return os().equals("linux");
    }
}
