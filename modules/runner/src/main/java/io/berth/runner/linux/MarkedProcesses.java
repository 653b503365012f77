package io.berth.runner.linux;

import io.berth.runner.cgroups.AttemptCgroup;
import io.berth.runner.posix.LibC;

/**
 * A user's attempt as root sees it, with no help from the user's supervisor. A user can give the mark to a program that
 * becomes root, so every process that is found counts as running, but only the user's own are signalled. One thread at
 * a time may use it, and each call reads all of /proc.
 */
public final class MarkedProcesses {
    private final AdoptedTree tree;
    private final String realUid;

    public MarkedProcesses(String mark, int uid, AttemptCgroup cgroup) {
        this.tree = AdoptedTree.find(0, 0, mark, cgroup);
        this.realUid = Integer.toUnsignedString(uid) + "\t";
    }

    public boolean anyLeft() {
        return tree.survey();
    }

    /** Those that {@link #anyLeft} last found. */
    public void terminate() {
        signal(LibC.SIGTERM);
        signal(LibC.SIGCONT);
    }

    /** Those that {@link #anyLeft} last found. */
    public void kill() {
        signal(LibC.SIGKILL);
    }

    /** Once none is left. */
    public void release() {
        tree.release();
    }

    private void signal(int signal) {
        for (ProcessStat member : tree.members()) {
            boolean isUsers = ProcFs.status(member.pid(), "Uid")
                    .filter(uids -> uids.startsWith(realUid))
                    .isPresent();
            if (isUsers && ProcFs.stat(member.pid(), member.birth()).isPresent()) {
                LibC.kill(member.pid(), signal);
            }
        }
    }
}
