package io.berth.hardware;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What Linux's cgroups and CPU affinity leave to this process, in a container or inside a batch job. The JVM's own
 * figures will not do: it reads only the innermost cgroup, and Slurm sets its limits further up.
 */
final class ContainerLimits {
    private static final Pattern CPU_RANGE = Pattern.compile("(\\d{1,6})(?:-(\\d{1,6}))?");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\d{1,18}");

    private final Platform platform;

    /** Found once, since they are asked for at every sample and the table of mounts can be long. */
    private final List<String> memoryCgroups;

    ContainerLimits(Platform platform) {
        this.platform = platform;
        this.memoryCgroups = cgroups("memory");
    }

    /** How many CPUs it may run on. */
    OptionalInt affinity() {
        return platform.text("/proc/self/status")
                .lines()
                .filter(line -> line.startsWith("Cpus_allowed_list:"))
                .flatMap(line -> CPU_RANGE.matcher(line).results())
                .mapToInt(range -> range.group(2) == null
                        ? 1
                        : Integer.parseInt(range.group(2)) - Integer.parseInt(range.group(1)) + 1)
                .reduce(Integer::sum);
    }

    /** How many CPUs' worth of time it may use. */
    OptionalDouble cpuQuota() {
        return cgroups("cpu").stream()
                .flatMap(cgroup -> Stream.of(
                        platform.text(cgroup + "/cpu.max"),
                        platform.text(cgroup + "/cpu.cfs_quota_us") + " "
                                + platform.text(cgroup + "/cpu.cfs_period_us")))
                .filter(quotaAndPeriod -> quotaAndPeriod.matches("\\d+ [1-9]\\d*"))
                .map(quotaAndPeriod -> quotaAndPeriod.split(" ", 2))
                .mapToDouble(numbers -> Double.parseDouble(numbers[0]) / Double.parseDouble(numbers[1]))
                .min();
    }

    OptionalLong memoryMb() {
        return memoryCgroups.stream()
                .flatMapToLong(cgroup -> memoryLimit(cgroup).stream())
                .map(bytes -> bytes >> 20)
                .min();
    }

    /** What is left below the limits, with the page cache counted as free. */
    OptionalLong availableMemoryMb() {
        return memoryCgroups.stream()
                .flatMapToLong(cgroup -> memoryLimit(cgroup).stream().map(limit -> limit - memoryInUse(cgroup)))
                .map(bytes -> Math.max(0, bytes) >> 20)
                .min();
    }

    /** For no limit, v2 writes "max" and v1 a number of 19 digits. */
    private OptionalLong memoryLimit(String cgroup) {
        return number(cgroup, "memory.max", "memory.limit_in_bytes");
    }

    private long memoryInUse(String cgroup) {
        // In v1 only the figures with this prefix include the cgroups beneath.
        String prefix = number(cgroup, "memory.current").isPresent() ? "" : "total_";
        long cache = platform.text(cgroup + "/memory.stat")
                .lines()
                .filter(line -> line.startsWith(prefix + "active_file ") || line.startsWith(prefix + "inactive_file "))
                .map(line -> line.substring(line.indexOf(' ') + 1))
                .filter(WHOLE_NUMBER.asMatchPredicate())
                .mapToLong(Long::parseLong)
                .sum();
        return Math.max(
                0, number(cgroup, "memory.current", "memory.usage_in_bytes").orElse(0) - cache);
    }

    private OptionalLong number(String cgroup, String... files) {
        return Arrays.stream(files)
                .map(file -> platform.text(cgroup + "/" + file))
                .filter(WHOLE_NUMBER.asMatchPredicate())
                .mapToLong(Long::parseLong)
                .findFirst();
    }

    /** The directories of this process's cgroup and of all that are visible above it, in v1 and in v2. */
    private List<String> cgroups(String controller) {
        List<String[]> mounts = platform.text("/proc/self/mountinfo")
                .lines()
                .filter(line -> line.contains(" - cgroup"))
                .map(line -> line.split(" ", -1))
                .toList();
        List<String> directories = new ArrayList<>();
        for (String line : platform.text("/proc/self/cgroup").lines().toList()) {
            String[] idControllersPath = line.split(":", 3);
            boolean unified = line.startsWith("0::");
            if (idControllersPath.length == 3 && (unified || lists(idControllersPath[1], controller))) {
                mounts.stream()
                        .filter(mount -> mount[mount.length - 3].equals(unified ? "cgroup2" : "cgroup"))
                        .filter(mount -> unified || lists(mount[mount.length - 1], controller))
                        .forEach(mount -> directories.addAll(lineage(idControllersPath[2], mount[3], mount[4])));
            }
        }
        return directories;
    }

    /** A container's mount shows only the part of the hierarchy from {@code mountRoot} down. */
    private static List<String> lineage(String cgroup, String mountRoot, String mountPoint) {
        String prefix = mountRoot.equals("/") ? "" : mountRoot;
        if (!(cgroup + "/").startsWith(prefix + "/") || cgroup.startsWith("/..")) {
            return List.of();
        }
        List<String> directories = new ArrayList<>(List.of(mountPoint));
        for (String name : cgroup.substring(prefix.length()).split("/", -1)) {
            if (!name.isEmpty()) {
                directories.add(directories.get(directories.size() - 1) + "/" + name);
            }
        }
        return directories;
    }

    private static boolean lists(String commaList, String controller) {
        return List.of(commaList.split(",")).contains(controller);
    }
}
