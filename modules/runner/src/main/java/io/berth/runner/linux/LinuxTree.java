package io.berth.runner.linux;

import io.berth.runner.cgroups.AttemptCgroup;
import io.berth.runner.os.ProcessTree;
import io.berth.runner.os.Usage;
import io.berth.runner.posix.LibC;
import io.berth.runner.posix.Termination;
import io.berth.runner.posix.Warning;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * An attempt's processes. One is a member if it is in the attempt's cgroup, was at the last survey, descends from a
 * member, shares a member's session, or carries the attempt's mark. Subclasses know where to look for those that have
 * lost their parent.
 */
abstract sealed class LinuxTree implements ProcessTree permits SpawnedTree, AdoptedTree, HeldTree {
    /** One scan can miss a process that forks and exits, or is in the middle of an exec. */
    private static final int SCANS_TO_BE_SURE = 2;

    private final int pid;
    private final long birth;
    private final String mark;
    private final AttemptCgroup cgroup;
    private final TreeMeter meter = new TreeMeter();

    private Map<Integer, ProcessStat> members = Map.of();
    /** Of the last survey's members, any of which may have forked and ended since. */
    private Set<Integer> sessions = new HashSet<>();

    private final Termination termination = new Termination();
    /** Nothing is left that could fork, so there is no need to look again. */
    private boolean foundEmpty;

    private boolean cgroupWasOccupied;
    private volatile boolean firstWasReaped;

    LinuxTree(int pid, long birth, String mark, AttemptCgroup cgroup) {
        this.pid = pid;
        this.birth = birth;
        this.mark = mark;
        this.cgroup = cgroup;
    }

    /** Brings the members up to date, and returns false if it is certain that none is left. */
    abstract boolean survey();

    /** A survey that is cheap enough for every second, and may miss some. */
    void glance() {
        findMembers(Parentage.now(), List.of());
    }

    /** The members from which the others descend. */
    List<ProcessStat> roots(Parentage parentage) {
        return firstWasReaped ? List.of() : ProcFs.stat(pid, birth).stream().toList();
    }

    /** No older process can be a member. */
    long earliestBirth() {
        return birth;
    }

    /** Whether members share that session with processes that are not the attempt's. */
    boolean isCallersSession(int session) {
        return false;
    }

    @Override
    public final int pid() {
        return pid;
    }

    @Override
    public final long birth() {
        return birth;
    }

    @Override
    public final boolean firstIsRunning() {
        boolean running = ProcFs.stat(pid, birth).filter(ProcessStat::running).isPresent();
        if (running) {
            trustFirstSession();
        }
        return running;
    }

    @Override
    public final void warn(String signal) {
        Parentage parentage = Parentage.now();
        Warning.send(signal, roots(parentage).stream().map(ProcessStat::pid).toList(), new ProcFamily(parentage));
    }

    @Override
    public final boolean terminate() {
        boolean anyLeft = survey();
        termination.ask(members);
        foundEmpty = !anyLeft;
        return anyLeft;
    }

    @Override
    public final boolean kill() {
        boolean anyLeft = survey();
        foundEmpty = !anyLeft;
        Set<Integer> groups = new HashSet<>();
        for (ProcessStat member : members.values()) {
            // A signal to the group also reaches what is being forked at this moment.
            if (member.group() > 1 && groups.add(member.group()) && isOwnSession(member.session(), members)) {
                LibC.kill(-member.group(), LibC.SIGKILL);
            }
            LibC.kill(member.pid(), LibC.SIGKILL);
        }
        cgroup.kill();
        return anyLeft;
    }

    @Override
    public final Usage usage() {
        Usage counted = cgroup.usage();
        if (counted.cpuMillis().isPresent() && cgroup.countsAllMemory()) {
            return counted;
        }
        if (!foundEmpty) {
            glance();
        }
        return new Usage(
                counted.cpuMillis().isPresent() ? counted.cpuMillis() : meter.cpuMillis(members()),
                LongStream.concat(counted.memoryBytes().stream(), meter.memoryBytes(members()).stream())
                        .max(),
                counted.peakBytes(),
                counted.killedForMemory());
    }

    @Override
    public void release() {
        cgroup.release();
    }

    /** As of the last survey. */
    final boolean includes(int process) {
        return process == pid || members.containsKey(process);
    }

    final void onReaped(int process, long cpuMillis) {
        firstWasReaped |= process == pid;
        meter.onReaped(cpuMillis);
    }

    final Collection<ProcessStat> members() {
        return members.values();
    }

    /** As of the last survey. What a cgroup listed counts even if it was not found: it may have forked and ended, or be hidden. */
    final boolean anyMemberRuns() {
        return cgroupWasOccupied || members.values().stream().anyMatch(ProcessStat::running);
    }

    /** A {@link #survey} for when orphans go to init. */
    final boolean surveyEveryProcess() {
        for (int scan = 0; scan < SCANS_TO_BE_SURE; scan++) {
            findMembers(Parentage.now(), Candidate.everyProcess());
            if (anyMemberRuns()) {
                return true;
            }
        }
        return false;
    }

    /** For when the first process is known to have lived a moment ago, so that its pid cannot have been reused. */
    final void trustFirstSession() {
        sessions.add(pid);
    }

    /** Replaces the members, and returns whether a candidate remains that could be neither claimed nor ruled out. */
    final boolean findMembers(Parentage parentage, List<Candidate> candidates) {
        Map<Integer, ProcessStat> found = new LinkedHashMap<>();
        roots(parentage).forEach(root -> parentage.collect(root, found));
        members.values().forEach(member -> claim(member, parentage, found));
        List<Integer> inCgroup = cgroup.processes();
        cgroupWasOccupied = !inCgroup.isEmpty();
        inCgroup.stream()
                .filter(enclosed -> !found.containsKey(enclosed))
                .flatMap(enclosed -> ProcFs.stat(enclosed).stream())
                .sorted(Comparator.comparingLong(ProcessStat::birth).thenComparingInt(ProcessStat::pid))
                .forEach(enclosed -> parentage.collect(enclosed, found));
        List<Candidate> youngEnough = candidates.stream()
                .filter(candidate -> candidate.stat().birth() >= earliestBirth())
                .toList();
        int before;
        do {
            before = found.size();
            found.values().forEach(member -> sessions.add(member.session()));
            for (Candidate candidate : youngEnough) {
                if (!found.containsKey(candidate.stat().pid()) && belongs(candidate, found)) {
                    claim(candidate.stat(), parentage, found);
                }
            }
        } while (found.size() > before);
        members = found;
        sessions = new HashSet<>();
        found.values().forEach(member -> sessions.add(member.session()));
        return youngEnough.stream()
                .anyMatch(candidate -> !found.containsKey(candidate.stat().pid()) && candidate.isUnread());
    }

    private boolean belongs(Candidate candidate, Map<Integer, ProcessStat> found) {
        int session = candidate.stat().session();
        return (sessions.contains(session) && isOwnSession(session, found)) || candidate.hasMark(mark);
    }

    /** Not if a stranger leads it: the number was reused, or someone copied the mark into a shell of their own. */
    private boolean isOwnSession(int session, Map<Integer, ProcessStat> found) {
        return session > 1
                && !isCallersSession(session)
                && (found.containsKey(session) || ProcFs.stat(session).isEmpty());
    }

    private static void claim(ProcessStat seen, Parentage parentage, Map<Integer, ProcessStat> found) {
        if (!found.containsKey(seen.pid())) {
            ProcFs.stat(seen.pid(), seen.birth()).ifPresent(current -> parentage.collect(current, found));
        }
    }
}
