package io.berth.main.backup;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Makes a folder's renames outlast a power cut. */
final class Durability {
    private Durability() {}

    static void sync(Path directory) throws IOException {
        // Windows cannot open a directory.
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel channel = FileChannel.open(directory)) {
                channel.force(true);
            }
        }
    }
}
