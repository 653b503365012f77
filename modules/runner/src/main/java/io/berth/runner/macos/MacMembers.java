package io.berth.runner.macos;

import io.berth.runner.macos.ProcessTable.Row;
import io.berth.runner.posix.LibC;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Which processes are an attempt's. Orphans go to launchd, so each survey reads the whole table. One is a member if it
 * was at the last survey, descends from a member, is in a session that a member began, or carries the attempt's mark.
 */
final class MacMembers {
    private final ProcessTable table;
    private final String mark;
    private final long earliestBirth;

    /** The members of the last survey, by pid. */
    private Map<Integer, Long> births;

    /** Those that members began. The kernel gives no process the number of a session that is still in use. */
    private final Set<Integer> sessions = new HashSet<>();

    /** So that each environment is read once. */
    private final Map<Integer, Long> unmarked = new HashMap<>();

    MacMembers(ProcessTable table, int pid, long birth, String mark) {
        this.table = table;
        this.mark = mark;
        this.earliestBirth = birth;
        this.births = Map.of(pid, birth);
    }

    /** For when the first process lived a moment ago, so that its pid cannot have been reused. */
    void trustSessionOf(int first) {
        sessions.add(first);
    }

    /** By pid, parents first. */
    Map<Integer, Row> survey() {
        long self = ProcessHandle.current().pid();
        Map<Integer, Row> all = new LinkedHashMap<>();
        table.all().stream()
                .filter(row -> row.pid() > 1 && row.pid() != self)
                .sorted(Comparator.comparingLong(Row::birth).thenComparingInt(Row::pid))
                .forEach(row -> all.put(row.pid(), row));
        unmarked.keySet().retainAll(all.keySet());
        sessions.removeIf(leader -> all.containsKey(leader) && !isAmong(births, all.get(leader)));

        Map<Integer, Row> members = new LinkedHashMap<>();
        Set<Integer> sessionsInUse = new HashSet<>();
        // Oldest first, so a parent or a session's leader has been judged before those that depend on it.
        for (Row row : all.values()) {
            int session = LibC.getsid(row.pid());
            if (isAmong(births, row)
                    || members.containsKey(row.parent())
                    || sessions.contains(session)
                    || hasMark(row)) {
                members.put(row.pid(), row);
                // Not one that a stranger leads, as when someone has copied the mark into a shell of their own.
                if (session > 1 && (members.containsKey(session) || !all.containsKey(session))) {
                    sessions.add(session);
                    sessionsInUse.add(session);
                }
            }
        }
        // A member that ended while it was being looked at may have forked first.
        sessions.removeIf(session -> !sessionsInUse.contains(session) && !births.containsKey(session));
        births = members.values().stream().collect(Collectors.toMap(Row::pid, Row::birth));
        return members;
    }

    boolean ownsSessionOf(Row member) {
        return sessions.contains(LibC.getsid(member.pid()));
    }

    private boolean hasMark(Row row) {
        if (row.birth() < earliestBirth || isAmong(unmarked, row)) {
            return false;
        }
        Optional<String> carried = table.mark(row.pid());
        if (carried.isPresent() && !carried.get().equals(mark)) {
            unmarked.put(row.pid(), row.birth());
        }
        return carried.equals(Optional.of(mark));
    }

    private static boolean isAmong(Map<Integer, Long> birthsByPid, Row row) {
        return Objects.equals(birthsByPid.get(row.pid()), row.birth());
    }
}
