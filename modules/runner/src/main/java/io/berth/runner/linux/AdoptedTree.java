package io.berth.runner.linux;

import java.util.Comparator;

/** An attempt that an earlier supervisor started. Its orphans went to init, so they are sought in all of /proc. */
final class AdoptedTree extends LinuxTree {
    private AdoptedTree(int pid, long birth, String mark) {
        super(pid, birth, mark);
    }

    /** With no pid on record, the oldest process that carries the mark stands for the first. */
    static AdoptedTree find(int pid, long birth, String mark) {
        if (pid != 0) {
            return new AdoptedTree(pid, birth, mark);
        }
        return Candidate.everyProcess().stream()
                .filter(candidate -> candidate.hasMark(mark))
                .map(Candidate::stat)
                .min(Comparator.comparingLong(ProcessStat::birth)
                        .thenComparing(process -> process.pid() != process.session()))
                .map(oldest -> new AdoptedTree(oldest.pid(), oldest.birth(), mark))
                .orElseGet(() -> new AdoptedTree(0, 0, mark));
    }

    @Override
    boolean survey() {
        return surveyEveryProcess();
    }
}
