package io.berth.runner.linux;

import io.berth.runner.cgroups.AttemptCgroup;
import io.berth.runner.os.CallerTree;
import io.berth.runner.os.StartException;
import io.berth.runner.posix.LibC;
import io.berth.runner.wire.Here;
import io.berth.runner.wire.HoldState;
import java.util.List;

/**
 * What a caller starts once its attempt has begun. Its earlier children are left alone, for the daemon itself may be
 * one of them, and so is the rest of its terminal's session.
 */
final class HeldTree extends LinuxTree implements CallerTree {
    /** The submit time is on a clock that may have been adjusted since. */
    private static final long CLOCK_SLACK_MILLIS = 5000;

    private final HoldState state;

    HeldTree(int pid, long birth, String mark, HoldState state) {
        super(pid, birth, mark, AttemptCgroup.none());
        this.state = state;
    }

    /** Refuses a process that cannot be the one that submitted the job. */
    static HeldTree of(Here here, String mark) throws StartException {
        String name = "its caller, process " + Integer.toUnsignedString(here.getPid());
        long now = ProcFs.ticksSinceBoot();
        long waitedMillis = here.getSubmitTime() == 0 ? 0 : System.currentTimeMillis() - here.getSubmitTime();
        ProcessStat caller = ProcFs.stat(here.getPid())
                .filter(ProcessStat::running)
                .filter(process -> (now - process.birth()) * ProcFs.TICK_MILLIS + CLOCK_SLACK_MILLIS >= waitedMillis)
                .orElseThrow(() -> StartException.ofJob(name + ", ended while the job waited"));
        if (!ProcFs.status(caller.pid(), "Uid").equals(ProcFs.status(ProcFs.SELF, "Uid"))) {
            throw StartException.ofJob(name + ", belongs to another account than the job runs as");
        }
        HoldState state = HoldState.newBuilder()
                .setEarliestBirth(now)
                .setCallerSession(caller.session())
                .build();
        return new HeldTree(caller.pid(), caller.birth(), mark, state);
    }

    @Override
    public HoldState state() {
        return state;
    }

    @Override
    public boolean commandIsRunning() {
        glance();
        return anyMemberRuns();
    }

    @Override
    public void resumeCaller() {
        signalCaller(LibC.SIGCONT);
    }

    @Override
    public void killCaller() {
        signalCaller(LibC.SIGKILL);
    }

    @Override
    boolean survey() {
        return surveyEveryProcess();
    }

    @Override
    List<ProcessStat> roots(Parentage parentage) {
        return super.roots(parentage).stream()
                .flatMap(caller -> parentage.statsOfChildren(caller.pid()).stream())
                .filter(child -> child.birth() >= earliestBirth())
                .toList();
    }

    @Override
    long earliestBirth() {
        return state.getEarliestBirth();
    }

    @Override
    boolean isCallersSession(int session) {
        return session == state.getCallerSession();
    }

    private void signalCaller(int signal) {
        if (firstIsRunning()) {
            LibC.kill(pid(), signal);
        }
    }
}
