package io.berth.runner.cgroups;

import io.berth.api.v1.Enforcement;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/**
 * What {@link NodeCgroups#prepare} would come to for a node started beside this process, told by reading alone.
 *
 * @param enforcement has only what cgroups would see to
 * @param obstacles a clause for each hierarchy that could not be used in full
 */
public record CgroupForecast(Enforcement enforcement, List<String> obstacles) {
    public static CgroupForecast ofThisProcess() {
        return of(OwnCgroup.ofThisProcess());
    }

    static CgroupForecast of(List<OwnCgroup> owns) {
        Enforcement.Builder enforcement = Enforcement.newBuilder();
        List<String> obstacles = new ArrayList<>();
        for (OwnCgroup own : owns) {
            Cgroup cgroup = Cgroup.inspect(own.directory());
            if (!Files.isWritable(own.directory().resolve(Cgroup.PROCESSES))) {
                obstacles.add("this account may not write to " + own.directory());
            } else if (!cgroup.has(Cgroup.Feature.UNIFIED)) {
                grant(enforcement, "cgroup1", cgroup.has(Cgroup.Feature.CPU_WEIGHT), cgroup.has(Cgroup.Feature.MEMORY));
            } else {
                boolean shared = isShared(cgroup);
                List<String> controllers = List.of(cgroup.read(shared ? Controllers.HANDED_DOWN : "cgroup.controllers")
                        .split(" ", -1));
                grant(enforcement, "cgroup2", controllers.contains("cpu"), controllers.contains("memory"));
                if (shared) {
                    obstacles.add(own.directory() + " also holds other programs, such as this shell");
                }
            }
        }
        return new CgroupForecast(enforcement.build(), List.copyOf(obstacles));
    }

    /** Only the top of the hierarchy, which has no type, may both hold processes and hand controllers down. */
    private static boolean isShared(Cgroup cgroup) {
        return !cgroup.read("cgroup.type").isEmpty()
                && cgroup.ownProcesses().stream()
                        .anyMatch(pid -> pid != ProcessHandle.current().pid());
    }

    private static void grant(Enforcement.Builder enforcement, String version, boolean cpu, boolean memory) {
        if (cpu) {
            enforcement.setCpu(version);
        }
        if (memory) {
            enforcement.setMemory(version);
        }
        if (enforcement.getKill().isEmpty()) {
            enforcement.setKill(version);
        }
    }
}
