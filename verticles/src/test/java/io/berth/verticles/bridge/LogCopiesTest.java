package io.berth.verticles.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.bus.LogCopy;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptId;
import io.berth.hardware.DiskSpace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogCopiesTest {
    private static final AttemptId ID = Ids.attempt(7, 0, 1);
    private static final int LONGEST = 1 << 20;

    @TempDir
    private Path root;

    private LogCopies copies;

    @BeforeEach
    void makeCopies() {
        copies = new LogCopies(root, new DiskSpace(root, 0), LONGEST);
    }

    @Test
    void pieceThatComesAgainChangesNothingAndAGapIsSentBack() throws IOException {
        assertThat(write("a", 0, "one ", 8)).isEqualTo(4);
        assertThat(write("a", 4, "two ", 8)).isEqualTo(8);
        write("a", 0, "one ", 8);

        assertThat(write("a", 20, "six ", 24)).isEqualTo(8);
        assertThat(read("a", 0)).isEqualTo("one two ");
    }

    @Test
    void logThatItsJobTruncatesIsTruncatedHere() throws IOException {
        write("a", 0, "a long line", 11);
        write("a", 0, "new", 3);

        assertThat(read("a", 0)).isEqualTo("new");
    }

    @Test
    void onePilotCannotTouchAnothersCopy() throws IOException {
        write("a", 0, "true", 4);
        write("b", 0, "fake", 4);

        assertThat(read("a", 0)).isEqualTo("true");
        assertThatThrownBy(() -> read("../a", 0)).hasMessageContaining("no pilot's name");
    }

    @Test
    void longLogIsCutWithAWordAndTheRestIsSkipped() throws IOException {
        write("a", 0, "x".repeat(LONGEST - 2), 5_000_000);

        assertThat(write("a", LONGEST - 2, "yyzz", 5_000_000)).isEqualTo(5_000_000);
        assertThat(write("a", 5_000_000, "more", 6_000_000)).isEqualTo(6_000_000);
        assertThat(read("a", LONGEST - 2))
                .startsWith("yy\nberth: only the first 1 MiB")
                .endsWith("ones.\n");
    }

    @Test
    void pieceOutsideItsLogAndAFullDiskAreRefused() {
        assertThatThrownBy(() -> write("a", -4, "evil", 10)).hasMessageContaining("outside its log");
        copies = new LogCopies(root, new DiskSpace(root, Long.MAX_VALUE), LONGEST);

        assertThatThrownBy(() -> write("a", 0, "x", 1)).hasMessageContaining("DISK_FULL");
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void oldCopiesExpireUnlessTheyRunAndTakeTheirFoldersAlong() throws IOException {
        write("a", 0, "old", 3);
        Instant later = Instant.now().plusSeconds(60);

        copies.expire(later, Set.of(ID));
        assertThat(read("a", 0)).isEqualTo("old");
        copies.expire(later, Set.of());
        assertThat(root).isEmptyDirectory();
    }

    private long write(String pilot, long offset, String data, long size) throws IOException {
        LogRead.Piece.Builder piece = LogRead.Piece.newBuilder()
                .setOffset(offset)
                .setData(ByteString.copyFromUtf8(data))
                .setSize(size);
        return copies.write(
                        pilot, LogCopy.newBuilder().setId(ID).setStdout(piece).build())
                .getStdoutOffset();
    }

    private String read(String pilot, long offset) throws IOException {
        return copies.read(
                        pilot,
                        ReadLog.newBuilder().setId(ID).setStdoutOffset(offset).build())
                .getStdout()
                .getData()
                .toStringUtf8();
    }
}
