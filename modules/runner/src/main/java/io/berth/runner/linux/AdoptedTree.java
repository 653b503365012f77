package io.berth.runner.linux;

import java.util.Comparator;
import java.util.List;

/** An attempt that an earlier supervisor started. Its orphans went to init, so they are sought in all of /proc. */
final class AdoptedTree extends LinuxTree {
    /** One scan can miss a process that forks and exits, or is in the middle of an exec. */
    private static final int SCANS_TO_BE_SURE = 2;

    private AdoptedTree(int pid, long birth, String mark) {
        super(pid, birth, mark);
    }

    /** With no pid on record, the oldest process that carries the mark stands for the first. */
    static AdoptedTree find(int pid, long birth, String mark) {
        if (pid != 0) {
            return new AdoptedTree(pid, birth, mark);
        }
        return everyProcess().stream()
                .filter(candidate -> candidate.hasMark(mark))
                .map(Candidate::stat)
                .min(Comparator.comparingLong(ProcessStat::birth)
                        .thenComparing(process -> process.pid() != process.session()))
                .map(oldest -> new AdoptedTree(oldest.pid(), oldest.birth(), mark))
                .orElseGet(() -> new AdoptedTree(0, 0, mark));
    }

    @Override
    boolean survey() {
        for (int scan = 0; scan < SCANS_TO_BE_SURE; scan++) {
            findMembers(Lineage.now(), everyProcess());
            if (members().stream().anyMatch(ProcessStat::running)) {
                return true;
            }
        }
        return false;
    }

    private static List<Candidate> everyProcess() {
        return ProcFs.everyProcess().stream().map(Candidate::new).toList();
    }
}
