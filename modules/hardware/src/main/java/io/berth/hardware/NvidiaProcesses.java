package io.berth.hardware;

import io.berth.api.records.GpuProcess;
import io.berth.api.records.GpuSample;
import java.util.OptionalInt;
import java.util.function.Predicate;

/** Sorts the processes in nvidia-smi's report into those that compute and those that only draw. Pure. */
final class NvidiaProcesses {
    /** Browsers and desktops open a compute context too (type C+G), but keep little in it. */
    private static final int LEAST_WORKING_MEMORY_MB = 512;

    private static final String MPS_SERVER = "mps_server";

    private NvidiaProcesses() {}

    /** What takes the place of a {@code process_name} element. */
    static String markOf(String nameElement) {
        return nameElement.endsWith("nvidia-cuda-mps-server</process_name>") ? "<" + MPS_SERVER + "/>" : "";
    }

    static void addTo(GpuSample.Builder sample, Element gpu, Predicate<Element> belongs) {
        for (Element process :
                gpu.at("processes").all("process_info").filter(belongs).toList()) {
            OptionalInt pid = process.number("pid");
            OptionalInt memoryMb = process.number("used_memory");
            // That server works for its clients, who are listed themselves, and stays when they have gone.
            if (pid.isEmpty() || process.at(MPS_SERVER).exists()) {
                continue;
            }
            if (computes(process.text("type"), memoryMb)) {
                GpuProcess.Builder computing = sample.addProcessesBuilder().setPid(pid.getAsInt());
                memoryMb.ifPresent(computing::setMemoryMb);
            } else {
                memoryMb.ifPresent(size -> sample.setGraphicsMemoryMb(Numbers.add(sample.getGraphicsMemoryMb(), size)));
            }
        }
    }

    /** On a Windows desktop every program is C+G, with its memory unknown. */
    private static boolean computes(String type, OptionalInt memoryMb) {
        return switch (type) {
            case "G", "O" -> false;
            case "C+G" -> memoryMb.orElse(0) >= LEAST_WORKING_MEMORY_MB;
            default -> true;
        };
    }
}
