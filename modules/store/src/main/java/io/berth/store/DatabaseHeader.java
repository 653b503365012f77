package io.berth.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What a database says of itself, read without SQLite, which rewrites the {@code -shm} file even to read, and takes an
 * empty file for a new database and deletes its log. The offsets are those of SQLite's file format.
 */
public record DatabaseHeader(int applicationId, int format) {
    public static final int NEWEST_FORMAT = Schema.FORMAT_VERSION;

    private static final ByteBuffer MAGIC = US_ASCII.encode("SQLite format 3\0");
    private static final int BYTES = 100;
    private static final int USER_VERSION_OFFSET = 60;
    private static final int APPLICATION_ID_OFFSET = 68;

    private static final int LOG_HEADER_BYTES = 32;
    private static final int LOG_PAGE_SIZE_OFFSET = 8;
    private static final int LOG_SALT_OFFSET = 16;
    private static final int FRAME_HEADER_BYTES = 24;
    private static final int FRAME_SALT_OFFSET = 8;

    /**
     * Empty unless it is SQLite's. After a crash the latest header may be in the log alone. Never call it in a process
     * that has the database open: closing any descriptor of it would drop SQLite's locks.
     */
    public static Optional<DatabaseHeader> of(Path database) throws IOException {
        Optional<DatabaseHeader> stored;
        try (InputStream input = Files.newInputStream(database)) {
            stored = parse(ByteBuffer.wrap(input.readNBytes(BYTES)));
        }
        return stored.isEmpty() ? stored : latestIn(Path.of(database + "-wal")).or(() -> stored);
    }

    public boolean isBerths() {
        return applicationId == Schema.APPLICATION_ID;
    }

    private static Optional<DatabaseHeader> latestIn(Path log) throws IOException {
        Optional<DatabaseHeader> latest = Optional.empty();
        try (FileChannel file = FileChannel.open(log)) {
            ByteBuffer header = read(file, 0, LOG_HEADER_BYTES);
            if (header.limit() < LOG_HEADER_BYTES) {
                return latest;
            }
            long frameBytes = FRAME_HEADER_BYTES + Integer.toUnsignedLong(header.getInt(LOG_PAGE_SIZE_OFFSET));
            for (long at = LOG_HEADER_BYTES; ; at += frameBytes) {
                ByteBuffer frame = read(file, at, FRAME_HEADER_BYTES + BYTES);
                // Frames with another salt are left over from before the last checkpoint.
                if (frame.limit() < frame.capacity()
                        || frame.getLong(FRAME_SALT_OFFSET) != header.getLong(LOG_SALT_OFFSET)) {
                    return latest;
                }
                Optional<DatabaseHeader> logged = parse(frame.slice(FRAME_HEADER_BYTES, BYTES));
                if (frame.getInt(0) == 1 && logged.isPresent()) {
                    latest = logged;
                }
            }
        } catch (NoSuchFileException closedCleanly) {
            return latest;
        }
    }

    private static Optional<DatabaseHeader> parse(ByteBuffer bytes) {
        return bytes.limit() == BYTES && bytes.slice(0, MAGIC.limit()).equals(MAGIC)
                ? Optional.of(
                        new DatabaseHeader(bytes.getInt(APPLICATION_ID_OFFSET), bytes.getInt(USER_VERSION_OFFSET)))
                : Optional.empty();
    }

    private static ByteBuffer read(FileChannel file, long position, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        file.read(bytes, position);
        return bytes.flip();
    }
}
