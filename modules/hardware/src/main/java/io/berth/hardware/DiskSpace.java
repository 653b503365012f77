package io.berth.hardware;

import io.berth.config.Sizes;
import java.nio.file.Path;
import java.util.Optional;

/** Whether a directory's disk has the room that a node needs to record what its running jobs do. */
public record DiskSpace(Path directory, long minFreeMb) {
    /** A clause that says so if it has not. Blocks for one system call. */
    public Optional<String> shortage() {
        long freeMb = directory.toFile().getUsableSpace() >> 20;
        if (freeMb >= minFreeMb) {
            return Optional.empty();
        }
        return Optional.of("the disk that holds " + directory + " is full (" + Sizes.formatMebibytes(freeMb)
                + " free; min_free_disk is " + Sizes.formatMebibytes(minFreeMb) + ")");
    }
}
