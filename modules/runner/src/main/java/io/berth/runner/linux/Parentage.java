package io.berth.runner.linux;

import io.berth.runner.os.KernelFiles;
import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.Collectors;

/** Who is whose child. An instance serves one survey. */
sealed interface Parentage {
    static Parentage now() {
        return FromChildrenFiles.SUPPORTED ? new FromChildrenFiles() : FromScan.take();
    }

    List<Integer> children(int pid);

    /** The supervisor's children that it did not start itself, and possibly some that it did. */
    List<Integer> orphans();

    default List<ProcessStat> statsOfChildren(int pid) {
        return children(pid).stream()
                .flatMap(child -> ProcFs.stat(child).stream())
                .toList();
    }

    /** Adds a process and its descendants, parents first. The supervisor is never among them. */
    default void collect(ProcessStat root, Map<Integer, ProcessStat> found) {
        Queue<ProcessStat> waiting = new ArrayDeque<>(List.of(root));
        for (ProcessStat next = waiting.poll(); next != null; next = waiting.poll()) {
            if (next.pid() != ProcFs.SELF && found.putIfAbsent(next.pid(), next) == null) {
                waiting.addAll(statsOfChildren(next.pid()));
            }
        }
    }

    record FromChildrenFiles() implements Parentage {
        /** The kernel gives orphans to the first thread, and jobs are started by others. */
        private static final String ORPHANS = "/proc/self/task/" + ProcFs.SELF + "/children";

        private static final boolean SUPPORTED = new File(ORPHANS).exists();

        @Override
        public List<Integer> children(int pid) {
            String threads = "/proc/" + pid + "/task/";
            List<Integer> children = new ArrayList<>();
            for (String thread : ProcFs.list(threads)) {
                children.addAll(pids(threads + thread + "/children"));
            }
            return children;
        }

        @Override
        public List<Integer> orphans() {
            return pids(ORPHANS);
        }

        private static List<Integer> pids(String file) {
            return KernelFiles.pids(KernelFiles.read(file).orElse(""));
        }
    }

    /** For a kernel built without CONFIG_PROC_CHILDREN. */
    record FromScan(Map<Integer, List<Integer>> byParent) implements Parentage {
        static FromScan take() {
            return new FromScan(ProcFs.everyProcess().stream()
                    .collect(Collectors.groupingBy(
                            ProcessStat::parent, Collectors.mapping(ProcessStat::pid, Collectors.toList()))));
        }

        @Override
        public List<Integer> children(int pid) {
            return byParent.getOrDefault(pid, List.of());
        }

        @Override
        public List<Integer> orphans() {
            return children(ProcFs.SELF);
        }
    }
}
