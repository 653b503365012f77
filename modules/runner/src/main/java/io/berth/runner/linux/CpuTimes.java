package io.berth.runner.linux;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Credits the CPU time of each child that the supervisor reaps to the child's attempt. Any thread may call it. */
final class CpuTimes {
    /** More than can be starting at once. */
    private static final int MAX_UNCLAIMED = 256;

    private final Set<LinuxTree> trees = new HashSet<>();
    /** A first process may be reaped before its start has returned. */
    private final Map<Integer, Reaped> unclaimed = new LinkedHashMap<>();

    private record Reaped(long cpuMillis, long atNanos) {}

    synchronized void follow(LinuxTree tree, long startNanos) {
        trees.add(tree);
        Reaped early = unclaimed.remove(tree.pid());
        if (early != null && early.atNanos() - startNanos >= 0) {
            tree.onReaped(tree.pid(), early.cpuMillis());
        }
    }

    synchronized void forget(LinuxTree tree) {
        trees.remove(tree);
    }

    synchronized void onReaped(int pid, long cpuMillis) {
        for (LinuxTree tree : trees) {
            if (tree.includes(pid)) {
                tree.onReaped(pid, cpuMillis);
                return;
            }
        }
        unclaimed.put(pid, new Reaped(cpuMillis, System.nanoTime()));
        if (unclaimed.size() > MAX_UNCLAIMED) {
            unclaimed.remove(unclaimed.keySet().iterator().next());
        }
    }
}
