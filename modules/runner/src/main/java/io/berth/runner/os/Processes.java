package io.berth.runner.os;

import com.google.protobuf.ByteString;
import io.berth.api.records.Exit;
import io.berth.api.v1.Enforcement;
import io.berth.runner.wire.HoldState;
import io.berth.runner.wire.ProcessSpec;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Starts and finds the processes of attempts. Any thread may call {@link #start} and {@link #awaitExit}; the other
 * methods, and those of the trees, must be called one at a time.
 */
public interface Processes {
    /** The variable that carries an attempt's mark. */
    String MARK_VARIABLE = "BERTH_ATTEMPT_MARK";

    /**
     * Blocks for as long as the job's file systems do. For a spec with {@code here}, it only finds the caller.
     *
     * @param mark unique to the attempt; a later supervisor finds its processes by it
     */
    Outcome start(ProcessSpec spec, String mark);

    /** Finds what an earlier supervisor of this boot started. The pid is 0 if that one died before recording it. */
    ProcessTree adopt(int pid, long birth, String mark);

    /** The same, for an attempt of which {@link #cgroupsOf} said this. */
    default ProcessTree adopt(int pid, long birth, String mark, List<String> cgroups) {
        return adopt(pid, birth, mark);
    }

    /** Finds what an earlier supervisor of this boot held for a caller. */
    CallerTree adoptHeld(int pid, long birth, String mark, HoldState state);

    /** Blocks until {@link #reap} is likely to have something. */
    void awaitExit() throws InterruptedException;

    /** How each child ended since the last call, by pid. Orphans are among them; adopted processes never are. */
    Map<Integer, Exit> reap();

    /** Kills what earlier attempts left behind unrecognised. No attempt may be running. */
    void killStrays();

    /**
     * Holds for the attempts that start from now on. Only Linux has cgroups.
     *
     * @param remarks told why they cannot be used in full
     */
    default void useCgroups(boolean allowed, Consumer<String> remarks) {}

    /** Chooses the cgroups that {@link #start} will give the attempt, so that they can be journaled first. */
    default List<String> cgroupsOf(ProcessSpec spec, String mark) {
        return List.of();
    }

    /** Gives up what it has kept for the next attempts. */
    default void tidy() {}

    /** Its {@code memory} is "watch" if the trees report their present memory and nothing else caps it. */
    default Enforcement enforcement() {
        return Enforcement.newBuilder().setKill("tracking").build();
    }

    sealed interface Outcome {
        /** The spec's, or its fallback's if that was used. */
        String note();
    }

    record Started(ProcessTree tree, String note) implements Outcome {}

    /** The command is for the caller to run, with this environment. */
    record Held(CallerTree tree, List<ByteString> argv, List<ByteString> environment, String note) implements Outcome {}

    record Failed(Exit exit, String note) implements Outcome {}
}
