package io.berth.hardware;

import io.berth.config.Sizes;
import java.nio.file.Path;
import java.util.Optional;

/** Whether a directory's disk has the room that a node needs to record what its running jobs do. */
public record DiskSpace(Path directory, long minFreeMb) {
    /** Above the 1 MiB at which the supervisor fails a launch, so that the node stops asking for work before that. */
    private static final long FLOOR_MB = 2;

    /** A clause that says so if it has not. Blocks for one system call. */
    public Optional<String> shortage() {
        return shortage(directory.toFile().getUsableSpace() >> 20);
    }

    Optional<String> shortage(long freeMb) {
        if (freeMb >= Math.max(minFreeMb, FLOOR_MB)) {
            return Optional.empty();
        }
        String needed = minFreeMb < FLOOR_MB
                ? "jobs need " + Sizes.formatMebibytes(FLOOR_MB)
                : "min_free_disk is " + Sizes.formatMebibytes(minFreeMb);
        return Optional.of("the disk that holds " + directory + " is full (" + Sizes.formatMebibytes(freeMb) + " free; "
                + needed + ")");
    }
}
