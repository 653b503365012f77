package io.berth.runner.cgroups;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The cgroup that a process is in, in one hierarchy.
 *
 * @param path as the kernel names it, from the top of the hierarchy
 * @param directory where that is mounted
 */
record OwnCgroup(String path, Path directory) {
    /**
     * The unified hierarchy first. The freezer is left out on purpose: batch systems track their own jobs by it, and
     * cpusets, devices and pids are best inherited as they are.
     */
    private static final List<String> CONTROLLERS = List.of("", "memory", "cpu", "cpuacct");

    private static final Pattern LINE = Pattern.compile("[0-9]+:([^:]*):(/[ -~]*)");
    private static final Pattern MOUNT = Pattern.compile("(?:\\S+ ){3}(\\S+) (\\S+) .* - (cgroup2?) \\S+ (\\S+)");
    /** What every locale can name. */
    private static final Pattern PLAIN = Pattern.compile("[ -~]*");

    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

    static List<OwnCgroup> ofThisProcess() {
        try {
            return parse(read("/proc/self/cgroup"), read("/proc/self/mountinfo"));
        } catch (IOException noCgroups) {
            return List.of();
        }
    }

    /** One for each hierarchy that is of use and in sight. */
    static List<OwnCgroup> parse(String cgroups, String mountInfo) {
        return CONTROLLERS.stream()
                .flatMap(controller ->
                        pathIn(controller, cgroups).flatMap(path -> locate(path, controller, mountInfo)).stream())
                .distinct()
                .toList();
    }

    /** A path that climbs lies outside the process's cgroup namespace. */
    private static Optional<String> pathIn(String controller, String cgroups) {
        return cgroups.lines()
                .map(LINE::matcher)
                .filter(line -> line.matches() && lists(line.group(1), controller))
                .map(line -> line.group(2))
                .filter(path -> !(path + "/").contains("/../"))
                .findFirst();
    }

    /** A container may have only its own part of a hierarchy mounted. A later mount hides an earlier one. */
    private static Optional<OwnCgroup> locate(String path, String controller, String mountInfo) {
        OwnCgroup found = null;
        for (String line :
                mountInfo.lines().filter(mount -> mount.contains(" - cgroup")).toList()) {
            Matcher mount = MOUNT.matcher(line);
            if (!mount.matches()
                    || !PLAIN.matcher(unescape(mount.group(1) + " " + mount.group(2)))
                            .matches()) {
                continue;
            }
            boolean wanted =
                    mount.group(3).equals("cgroup2") ? controller.isEmpty() : lists(mount.group(4), controller);
            Path top = Path.of(unescape(mount.group(1)));
            if (wanted && Path.of(path).startsWith(top)) {
                found = new OwnCgroup(path, Path.of(unescape(mount.group(2))).resolve(top.relativize(Path.of(path))));
            }
        }
        return Optional.ofNullable(found);
    }

    private static boolean lists(String names, String name) {
        return List.of(names.split(",", -1)).contains(name);
    }

    private static String unescape(String field) {
        return ESCAPE.matcher(field)
                .replaceAll(octal -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8))));
    }

    private static String read(String file) throws IOException {
        return Files.readString(Path.of(file), StandardCharsets.ISO_8859_1);
    }
}
