package io.berth.runner.posix;

import io.berth.runner.os.StartException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses who gets the signal before the walltime. Most signals end a process that has no handler, so it goes to the
 * topmost programs that have one: not to the wrappers above them, nor to the helpers below. An instance serves one
 * warning.
 */
public record Warning(int signal, Family family) {
    private static final Map<String, Integer> NUMBERS = Map.ofEntries(
            Map.entry("HUP", LibC.SIGHUP),
            Map.entry("INT", LibC.SIGINT),
            Map.entry("QUIT", 3),
            Map.entry("USR1", LibC.MACOS ? 30 : 10),
            Map.entry("USR2", LibC.MACOS ? 31 : 12),
            Map.entry("ALRM", 14),
            Map.entry("TERM", LibC.SIGTERM),
            Map.entry("CONT", LibC.SIGCONT),
            Map.entry("URG", LibC.MACOS ? 16 : 23),
            Map.entry("XCPU", 24),
            Map.entry("WINCH", 28));
    private static final int SIGVTALRM = 26;
    private static final Set<String> SHELLS =
            Set.of("sh", "ash", "dash", "bash", "ksh", "ksh93", "mksh", "zsh", "busybox");

    /** Keeps the recursion within a thread's small stack. */
    private static final int MAX_DEPTH = 64;

    /** What the choice needs to know of an attempt's processes. */
    public interface Family {
        List<Integer> runningChildren(int pid);

        boolean catches(int pid, int signal);

        /** The name of its executable, since a script's process bears the script's name. Empty if it cannot be told. */
        String program(int pid);
    }

    public static void requireKnown(String name) throws StartException {
        if (!name.isEmpty() && !NUMBERS.containsKey(name)) {
            throw StartException.ofJob("this node cannot send the warning signal " + name);
        }
    }

    public static void send(String name, List<Integer> roots, Family family) {
        Integer signal = NUMBERS.get(name);
        if (signal != null) {
            new Warning(signal, family).recipients(roots).forEach(pid -> LibC.kill(pid, signal));
        }
    }

    /** A program that waits for the signal shows no handler, so without any handler the topmost programs get it. */
    private List<Integer> recipients(List<Integer> roots) {
        List<Integer> handlers = topmostHandlers(roots, 0);
        return handlers.isEmpty() ? topmostPrograms(roots, 0) : handlers;
    }

    private List<Integer> topmostHandlers(List<Integer> processes, int depth) {
        List<Integer> found = new ArrayList<>();
        for (int pid : processes) {
            boolean handles = family.catches(pid, signal);
            List<Integer> below =
                    handles && !isShell(pid) ? List.of() : topmostHandlers(children(pid, depth), depth + 1);
            if (handles && (below.isEmpty() || isTrappedOnPurpose(pid))) {
                found.add(pid);
            }
            found.addAll(below);
        }
        return found;
    }

    private List<Integer> topmostPrograms(List<Integer> processes, int depth) {
        List<Integer> found = new ArrayList<>();
        for (int pid : processes) {
            List<Integer> below = isShell(pid) ? topmostPrograms(children(pid, depth), depth + 1) : List.of();
            found.addAll(below.isEmpty() ? List.of(pid) : below);
        }
        return found;
    }

    /** Shells catch INT by themselves, and bash with an EXIT trap catches every fatal signal, only to die of it. */
    private boolean isTrappedOnPurpose(int shell) {
        return signal != LibC.SIGINT && !family.catches(shell, SIGVTALRM);
    }

    private List<Integer> children(int pid, int depth) {
        return depth < MAX_DEPTH ? family.runningChildren(pid) : List.of();
    }

    private boolean isShell(int pid) {
        return SHELLS.contains(family.program(pid));
    }
}
