package io.berth.hardware;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What Linux's cgroups and CPU affinity leave to this process, in a container or inside a batch job. The JVM's own
 * figures will not do: it reads only the innermost cgroup, and Slurm sets its limits further up.
 */
final class ContainerLimits {
    private static final Pattern CPU_RANGE = Pattern.compile("(\\d{1,6})(?:-(\\d{1,6}))?");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\d{1,18}");

    private static final Pattern QUOTA_AND_PERIOD = Pattern.compile("(\\d{1,18}) ([1-9]\\d{0,17})");

    /** A line of mountinfo: its root and mount point, and after the dash its type and the controllers among its options. */
    private static final Pattern MOUNT =
            Pattern.compile("(?:\\S++ ){3}(\\S++) (\\S{1,4096}+) .*? - (cgroup2?) \\S*+ (\\S++)");

    /** A line of /proc/self/cgroup: the hierarchy's controllers, of which v2 names none, and the path. */
    private static final Pattern MEMBERSHIP = Pattern.compile("\\d++:([^:]*+):(/.{0,4095})");

    /** Each is read at every sample. */
    private static final int MOST_CGROUPS = 256;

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
                .filter(count -> count > 0)
                .reduce(Numbers::add);
    }

    /** How many CPUs' worth of time it may use. */
    OptionalDouble cpuQuota() {
        return cgroups("cpu").stream()
                .flatMap(cgroup -> Stream.of(
                        platform.text(cgroup + "/cpu.max"),
                        platform.text(cgroup + "/cpu.cfs_quota_us") + " "
                                + platform.text(cgroup + "/cpu.cfs_period_us")))
                .map(QUOTA_AND_PERIOD::matcher)
                .filter(Matcher::matches)
                .mapToDouble(numbers -> Double.parseDouble(numbers.group(1)) / Double.parseDouble(numbers.group(2)))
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
                .limit(2)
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
        List<Matcher> mounts = matching("/proc/self/mountinfo", MOUNT).toList();
        return matching("/proc/self/cgroup", MEMBERSHIP)
                .filter(own -> own.group(1).isEmpty() || lists(own.group(1), controller))
                // One in each version.
                .limit(2)
                .flatMap(own -> mounts.stream()
                        .filter(mount -> own.group(1).isEmpty()
                                ? mount.group(3).equals("cgroup2")
                                : lists(mount.group(4), controller))
                        .flatMap(mount -> lineage(own.group(2), mount.group(1), mount.group(2)).stream())
                        .limit(MOST_CGROUPS))
                .toList();
    }

    private Stream<Matcher> matching(String file, Pattern form) {
        return platform.text(file).lines().map(form::matcher).filter(Matcher::matches);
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
