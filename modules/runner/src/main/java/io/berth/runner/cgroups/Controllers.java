package io.berth.runner.cgroups;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Hands the CPU and memory controllers of a version 2 cgroup down to its children. The kernel allows that only while
 * the cgroup itself holds no process, so Berth's own first move into a child, {@link NodeCgroups#LEAF}.
 */
final class Controllers {
    static final String HANDED_DOWN = "cgroup.subtree_control";

    private static final List<String> WANTED = List.of("cpu", "memory");
    /** The daemon may start a probe while it is being moved. */
    private static final int ROUNDS_OF_MOVING = 3;

    private Controllers() {}

    /** Returns why not, as a clause. */
    static Optional<String> handDown(Cgroup cgroup) {
        List<String> missing = new ArrayList<>(WANTED);
        missing.retainAll(words(cgroup.read("cgroup.controllers")));
        missing.removeAll(words(cgroup.read(HANDED_DOWN)));
        if (missing.isEmpty()) {
            return Optional.empty();
        }
        boolean isTop = cgroup.read("cgroup.type").isEmpty();
        Optional<String> obstacle = isTop ? Optional.empty() : vacate(cgroup);
        if (obstacle.isPresent() || cgroup.write(HANDED_DOWN, "+" + String.join(" +", missing))) {
            return obstacle;
        }
        return Optional.of("the kernel refuses to enable " + String.join(" and ", missing) + " beneath it");
    }

    private static Optional<String> vacate(Cgroup cgroup) {
        for (int round = 0; round < ROUNDS_OF_MOVING; round++) {
            List<Integer> processes = cgroup.ownProcesses();
            if (processes.isEmpty()) {
                return Optional.empty();
            }
            if (cgroup.name().endsWith(".service")) {
                // A cgroup that hands controllers down takes no process, so a restart would fail while jobs run.
                return Optional.of("systemd starts its service right in it; set DelegateSubgroup=" + NodeCgroups.LEAF);
            }
            for (int pid : processes) {
                if (isStranger(pid, processes)) {
                    return Optional.of("it also holds process " + pid + ", which is not Berth's");
                }
            }
            Cgroup leaf = cgroup.child(NodeCgroups.LEAF);
            if (leaf.make()) {
                processes.forEach(leaf::add);
            }
        }
        return cgroup.ownProcesses().isEmpty() ? Optional.empty() : Optional.of("its processes cannot be moved");
    }

    /** Berth's are those that run this Java, and what they have started there. One that has ended is in nobody's way. */
    private static boolean isStranger(int pid, List<Integer> neighbours) {
        Optional<String> java = ProcessHandle.current().info().command();
        Optional<ProcessHandle> process = ProcessHandle.of(pid);
        if (process.isEmpty()) {
            return pid == 0;
        }
        return Stream.iterate(process, Optional::isPresent, child -> child.flatMap(ProcessHandle::parent))
                .map(Optional::orElseThrow)
                .takeWhile(ancestor -> neighbours.contains((int) ancestor.pid()))
                .noneMatch(ancestor -> ancestor.info().command().equals(java));
    }

    private static List<String> words(String text) {
        return List.of(text.split(" ", -1));
    }
}
