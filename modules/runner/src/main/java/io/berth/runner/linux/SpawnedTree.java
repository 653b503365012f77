package io.berth.runner.linux;

import io.berth.runner.cgroups.AttemptCgroup;

/**
 * An attempt that this supervisor started. Each of its processes descends from one of the supervisor's children, and a
 * child stays listed until it is reaped, so forking and exiting cannot make the tree look empty.
 */
final class SpawnedTree extends LinuxTree {
    private final Orphans orphans;
    private final CpuTimes cpuTimes;

    SpawnedTree(int pid, long birth, String mark, AttemptCgroup cgroup, Orphans orphans, CpuTimes cpuTimes) {
        super(pid, birth, mark, cgroup);
        this.orphans = orphans;
        this.cpuTimes = cpuTimes;
        trustFirstSession();
    }

    @Override
    boolean survey() {
        Parentage parentage = Parentage.now();
        boolean inDoubt = findMembers(parentage, orphans.list(parentage));
        return inDoubt || !members().isEmpty() || anyMemberRuns();
    }

    @Override
    void glance() {
        survey();
    }

    @Override
    public void release() {
        cpuTimes.forget(this);
        super.release();
    }
}
