package io.berth.runner.linux;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The processes that lost their parent and so became the supervisor's children. Each is examined once, so those of one
 * job do not slow the end of every other.
 */
final class Orphans {
    private final Map<Integer, Candidate> byPid = new HashMap<>();

    List<Candidate> list(Parentage parentage) {
        List<Candidate> orphans = new ArrayList<>();
        for (int pid : parentage.orphans()) {
            Candidate orphan = byPid.computeIfAbsent(
                    pid, unseen -> ProcFs.stat(unseen).map(Candidate::new).orElse(null));
            if (orphan != null) {
                orphans.add(orphan);
            }
        }
        return orphans;
    }

    void onReaped(int pid) {
        byPid.remove(pid);
    }
}
