package io.berth.main.daemon;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

/** Finds the other daemons on this machine, by the mark that the launcher puts on their command lines. */
final class OtherNodes {
    private static final String MARK = "-Dberth.node=true";
    private static final int NAMED = 5;

    private OtherNodes() {}

    static Optional<String> warning() {
        ProcessHandle self = ProcessHandle.current();
        List<ProcessHandle> others = ProcessHandle.allProcesses()
                .filter(process -> !process.equals(self) && isNode(process))
                .limit(NAMED)
                .toList();
        if (others.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of("another Berth node runs on this machine ("
                + others.stream().map(OtherNodes::describe).collect(joining("; "))
                + "). Separate nodes do not share a GPU ledger, so both may grant the same GPU.");
    }

    /** Another account's arguments are hidden from {@code arguments()}, but not from {@code commandLine()}. */
    private static boolean isNode(ProcessHandle process) {
        return process.info()
                .commandLine()
                .filter(line -> line.contains("java " + MARK + " "))
                .isPresent();
    }

    private static String describe(ProcessHandle process) {
        return "pid " + process.pid()
                + process.info().user().map(user -> " of " + user).orElse("");
    }
}
