package io.berth.runner.server;

import io.berth.api.records.Exit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A short job can be reaped before the thread that started it has told anyone its pid. This keeps the exits of unknown
 * pids for as long as a start in progress could claim them. The lock of {@link Attempts} guards it.
 */
final class EarlyExits {
    /** Reached only by orphans that end while a start hangs. */
    private static final int MAX_KEPT = 10_000;

    private record Kept(Exit exit, long sequence) {}

    private final Map<Integer, Kept> byPid = new LinkedHashMap<>();
    private final Map<Attempt, Long> startSequences = new HashMap<>();
    private long sequence;

    void onStartBegun(Attempt attempt) {
        startSequences.put(attempt, sequence);
    }

    void offer(int pid, Exit exit) {
        if (startSequences.isEmpty()) {
            return;
        }
        byPid.remove(pid);
        byPid.put(pid, new Kept(exit, ++sequence));
        if (byPid.size() > MAX_KEPT) {
            byPid.remove(byPid.keySet().iterator().next());
        }
    }

    /** The exit of {@code pid} if it came after the start began; an earlier one was of another process. */
    Optional<Exit> onStartFinished(Attempt attempt, int pid) {
        Long begun = startSequences.remove(attempt);
        Kept kept = byPid.remove(pid);
        if (startSequences.isEmpty()) {
            byPid.clear();
        }
        return begun != null && kept != null && kept.sequence() > begun ? Optional.of(kept.exit()) : Optional.empty();
    }
}
