package io.berth.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a database's first bytes say. SQLite itself would leave files beside the database, even if it only read. */
public record DatabaseHeader(boolean isBerths, int format) {
    public static final int NEWEST_FORMAT = Schema.FORMAT_VERSION;

    private static final int BYTES = 100;
    private static final int FORMAT_OFFSET = 60;
    private static final int APPLICATION_ID_OFFSET = 68;

    /** Never in a process that has the database open: closing any descriptor of it would drop SQLite's locks. */
    public static DatabaseHeader read(Path database) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(BYTES);
        try (InputStream input = Files.newInputStream(database)) {
            input.readNBytes(header.array(), 0, BYTES);
        }
        return new DatabaseHeader(
                header.getInt(APPLICATION_ID_OFFSET) == Schema.APPLICATION_ID, header.getInt(FORMAT_OFFSET));
    }
}
