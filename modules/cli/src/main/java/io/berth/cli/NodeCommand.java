package io.berth.cli;

import java.util.Arrays;
import java.util.Optional;

/** A command that needs the daemon's code. It is built only when named, so help lists it by its summary. */
public enum NodeCommand {
    HARDWARE("berth hardware", "Show what this machine has, with no node running."),
    SETUP("berth setup", "Configure this machine, or join it to a cluster."),
    INVITE("berth nodes invite", "Print one line that lets another machine join."),
    DOCTOR("berth doctor", "Check this machine and its cluster, and say how to mend what is wrong."),
    BACKUP("berth backup", "Save the cluster's jobs, keys and settings to a file, while it runs."),
    RESTORE("berth restore", "Bring a backup back, on this machine or another."),
    /** Only pools run it, so neither help nor a suggestion names it. */
    PILOT("berth pilot", "");

    private final String path;
    final String summary;

    NodeCommand(String path, String summary) {
        this.path = path;
        this.summary = summary;
    }

    static Optional<NodeCommand> at(String path) {
        return Arrays.stream(values())
                .filter(command -> command.path.equals(path))
                .findFirst();
    }

    boolean isHidden() {
        return summary.isEmpty();
    }
}
