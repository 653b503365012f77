package io.berth.runner.macos;

import io.berth.api.records.Exit;
import io.berth.runner.macos.ProcessTable.Row;
import io.berth.runner.os.ProcessTree;
import io.berth.runner.os.Usage;
import io.berth.runner.posix.LibC;
import io.berth.runner.posix.Reaped;
import io.berth.runner.posix.Termination;
import io.berth.runner.posix.Warning;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** An attempt's processes, whichever supervisor started them. */
final class MacTree implements ProcessTree {
    /** One survey can miss a process that forks and exits, or is in the middle of an exec. */
    private static final int SURVEYS_TO_BE_SURE = 2;

    private final ProcessTable table;
    private final int pid;
    private final long birth;
    private final MacMembers known;
    private final Termination termination = new Termination();

    /** Written by the thread that waits for the first process. */
    private volatile long reapedCpuMillis;

    private MacTree(ProcessTable table, int pid, long birth, String mark) {
        this.table = table;
        this.pid = pid;
        this.birth = birth;
        this.known = new MacMembers(table, pid, birth, mark);
    }

    /** The child must not have been collected yet. */
    static MacTree spawned(ProcessTable table, int pid, String mark) {
        MacTree tree = new MacTree(table, pid, table.find(pid).map(Row::birth).orElse(0L), mark);
        tree.known.trustSessionOf(pid);
        return tree;
    }

    /** With no pid on record, the oldest process that carries the mark stands for the first. */
    static MacTree adopted(ProcessTable table, int pid, long birth, String mark) {
        if (pid != 0) {
            return new MacTree(table, pid, birth, mark);
        }
        return new MacMembers(table, 0, 0, mark)
                .survey().values().stream()
                        .findFirst()
                        .map(oldest -> new MacTree(table, oldest.pid(), oldest.birth(), mark))
                        .orElseGet(() -> new MacTree(table, 0, 0, mark));
    }

    /** Blocks until the first process, which must be this supervisor's child, has ended. */
    Exit awaitFirst() {
        Reaped first = Reaped.await(pid);
        reapedCpuMillis = first.cpuMillis();
        return first.exit();
    }

    @Override
    public int pid() {
        return pid;
    }

    @Override
    public long birth() {
        return birth;
    }

    @Override
    public boolean firstIsRunning() {
        boolean running = pid != 0
                && table.find(pid)
                        .filter(first -> first.birth() == birth && first.running())
                        .isPresent();
        if (running) {
            known.trustSessionOf(pid);
        }
        return running;
    }

    @Override
    public void warn(String signal) {
        Map<Integer, Row> members = running();
        Warning.send(signal, members.containsKey(pid) ? List.of(pid) : List.of(), new Family(members, table));
    }

    @Override
    public boolean terminate() {
        Map<Integer, Row> members = running();
        termination.ask(members);
        return !members.isEmpty();
    }

    @Override
    public boolean kill() {
        Map<Integer, Row> members = running();
        for (Row member : members.values()) {
            // A signal to the group also reaches what is being forked at this moment.
            if (member.group() > 1 && known.ownsSessionOf(member)) {
                LibC.kill(-member.group(), LibC.SIGKILL);
            }
            LibC.kill(member.pid(), LibC.SIGKILL);
        }
        return !members.isEmpty();
    }

    @Override
    public Usage usage() {
        // Before the survey, or a first process that ends in between would count twice.
        long cpuMillis = reapedCpuMillis;
        long memoryBytes = 0;
        for (int member : known.survey().keySet()) {
            ProcessTable.Use use = table.use(member).orElse(new ProcessTable.Use(0, 0));
            cpuMillis += use.cpuMillis();
            memoryBytes += use.memoryBytes();
        }
        return new Usage(OptionalLong.of(cpuMillis), OptionalLong.of(memoryBytes), OptionalLong.empty(), false);
    }

    private Map<Integer, Row> running() {
        Map<Integer, Row> members = Map.of();
        for (int surveys = 0; members.isEmpty() && surveys < SURVEYS_TO_BE_SURE; surveys++) {
            members = known.survey();
            members.values().removeIf(member -> !member.running());
        }
        return members;
    }

    private record Family(Map<Integer, Row> members, ProcessTable table) implements Warning.Family {
        @Override
        public List<Integer> runningChildren(int parent) {
            return members.values().stream()
                    .filter(member -> member.parent() == parent)
                    .map(Row::pid)
                    .toList();
        }

        @Override
        public boolean catches(int process, int signal) {
            Row member = members.get(process);
            return member != null && (member.caughtSignals() >> (signal - 1) & 1) != 0;
        }

        @Override
        public String program(int process) {
            return table.program(process);
        }
    }
}
