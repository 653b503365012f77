package io.berth.runner.linux;

import io.berth.runner.cgroups.AttemptCgroup;
import java.util.Comparator;
import java.util.List;

/** An attempt that an earlier supervisor started. Its orphans went to init, so they are sought in all of /proc. */
final class AdoptedTree extends LinuxTree {
    /** Among so many glances, one seeks the processes that have lost their parent. */
    private static final int GLANCES_FOR_EACH_SCAN = 10;

    private int glances;

    private AdoptedTree(int pid, long birth, String mark, AttemptCgroup cgroup) {
        super(pid, birth, mark, cgroup);
    }

    /** With no pid on record, the oldest process that carries the mark stands for the first. */
    static AdoptedTree find(int pid, long birth, String mark, AttemptCgroup cgroup) {
        if (pid != 0) {
            return new AdoptedTree(pid, birth, mark, cgroup);
        }
        return Candidate.everyProcess().stream()
                .filter(candidate -> candidate.hasMark(mark))
                .map(Candidate::stat)
                .min(Comparator.comparingLong(ProcessStat::birth)
                        .thenComparing(process -> process.pid() != process.session()))
                .map(oldest -> new AdoptedTree(oldest.pid(), oldest.birth(), mark, cgroup))
                .orElseGet(() -> new AdoptedTree(0, 0, mark, cgroup));
    }

    @Override
    boolean survey() {
        return surveyEveryProcess();
    }

    @Override
    void glance() {
        findMembers(Parentage.now(), glances++ % GLANCES_FOR_EACH_SCAN == 0 ? Candidate.everyProcess() : List.of());
    }
}
