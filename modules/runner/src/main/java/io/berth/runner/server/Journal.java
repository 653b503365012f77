package io.berth.runner.server;

import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.runner.wire.AttemptState;
import io.berth.runner.wire.JournalEntry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What a process leaves for its successor: entries of a length, a checksum and a message. It is never synced, since
 * it has to outlive only the process; the scheduler notices a reboot by itself. What cannot be written is remembered
 * until {@link #catchUp} succeeds. Its owner's lock guards it.
 */
public final class Journal {
    static final long COMPACTION_STEP_BYTES = 1 << 20;

    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    private final Path directory;
    private final Path path;
    private final Consumer<String> warnings;
    private final Map<String, AttemptState> states = new LinkedHashMap<>();

    private @Nullable FileChannel file;
    /** The end of the last whole entry. The next is written here, over whatever a failed write left. */
    private long end;

    private long compactAt = COMPACTION_STEP_BYTES;
    private boolean behind;
    private String lastFailure = "";

    public Journal(Path directory, Consumer<String> warnings) {
        this.directory = directory;
        this.path = directory.resolve("journal");
        this.warnings = warnings;
    }

    /** Reads up to the first entry that is not whole. It writes nothing, so it works on a full disk. */
    public List<AttemptState> recover() throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.notExists(path) ? new byte[0] : Files.readAllBytes(path));
        while (bytes.remaining() >= HEADER_BYTES) {
            int length = bytes.getInt();
            int checksum = bytes.getInt();
            if (length <= 0 || length > bytes.remaining()) {
                break;
            }
            byte[] message = new byte[length];
            bytes.get(message);
            if (checksum(message) != checksum) {
                break;
            }
            apply(JournalEntry.parseFrom(message));
            end = bytes.position();
        }
        if (end < bytes.limit()) {
            warnings.accept("Ignored the last " + (bytes.limit() - end) + " bytes of " + path + ": not a whole entry");
        }
        return List.copyOf(states.values());
    }

    /** Returns false if it could not be written. */
    public boolean record(AttemptState state) {
        return append(JournalEntry.newBuilder().setState(state).build());
    }

    public void forget(AttemptId id) {
        append(JournalEntry.newBuilder().setForgotten(id).build());
    }

    /** A clause that says why the last write failed. */
    public String lastFailure() {
        return lastFailure;
    }

    public boolean isBehind() {
        return behind;
    }

    public void catchUp() {
        // Once the directory is gone, there is no successor to write for.
        behind = !rewrite() && Files.exists(directory);
    }

    private void apply(JournalEntry entry) {
        if (entry.hasState()) {
            states.put(Ids.format(entry.getState().getStatus().getId()), entry.getState());
        } else if (entry.hasForgotten()) {
            states.remove(Ids.format(entry.getForgotten()));
        }
    }

    private boolean append(JournalEntry entry) {
        apply(entry);
        try {
            if (file == null) {
                file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                file.truncate(end);
            }
            end = write(file, end, entry);
        } catch (IOException e) {
            lastFailure = "cannot write the supervisor's journal " + path + ": " + e.getMessage();
            if (!behind) {
                warnings.accept(lastFailure);
            }
            behind = true;
            return false;
        }
        if (end >= compactAt) {
            rewrite();
        }
        return true;
    }

    /** Replaces the file with one entry for each attempt, or leaves it as it was. */
    private boolean rewrite() {
        Path replacement = directory.resolve("journal.new");
        long length = 0;
        try {
            try (FileChannel fresh = FileChannel.open(
                    replacement,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.TRUNCATE_EXISTING)) {
                for (AttemptState state : states.values()) {
                    length = write(
                            fresh,
                            length,
                            JournalEntry.newBuilder().setState(state).build());
                }
            }
            if (file != null) {
                FileChannel old = file;
                file = null;
                old.close();
            }
            Files.move(replacement, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            replacement.toFile().delete();
            compactAt = end + COMPACTION_STEP_BYTES;
            return false;
        }
        end = length;
        compactAt = 2 * length + COMPACTION_STEP_BYTES;
        behind = false;
        return true;
    }

    private static long write(FileChannel file, long position, JournalEntry entry) throws IOException {
        byte[] message = entry.toByteArray();
        ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + message.length)
                .putInt(message.length)
                .putInt(checksum(message))
                .put(message)
                .flip();
        while (bytes.hasRemaining()) {
            file.write(bytes, position + bytes.position());
        }
        return position + bytes.limit();
    }

    private static int checksum(byte[] message) {
        CRC32C crc = new CRC32C();
        crc.update(message);
        return (int) crc.getValue();
    }
}
