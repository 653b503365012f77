package io.berth.runner.linux;

/**
 * An attempt that this supervisor started. Each of its processes descends from one of the supervisor's children, and a
 * child stays listed until it is reaped, so forking and exiting cannot make the tree look empty.
 */
final class SpawnedTree extends LinuxTree {
    private final Orphans orphans;

    SpawnedTree(int pid, String mark, Orphans orphans) {
        super(pid, ProcFs.stat(pid).map(ProcessStat::birth).orElse(0L), mark);
        this.orphans = orphans;
        trustFirstSession();
    }

    @Override
    boolean survey() {
        Lineage lineage = Lineage.now();
        boolean inDoubt = findMembers(lineage, orphans.list(lineage));
        return inDoubt || !members().isEmpty();
    }
}
