package io.berth.runner.logs;

import static io.berth.api.v1.LogStream.STDERR;
import static io.berth.api.v1.LogStream.STDOUT;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptId;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFilesTest {
    private static final AttemptId ID = Ids.attempt(12_345, 6, 2);
    private static final Instant CUTOFF = Instant.parse("2020-01-01T00:00:00Z");
    private static final Instant OLD = CUTOFF.minusSeconds(1);

    @TempDir
    Path root;

    private LogFiles logs;

    @BeforeEach
    void createLogs() {
        logs = new LogFiles(root);
    }

    @Test
    void readsAnyRangeAndNothingPastTheEnd() throws IOException {
        write(ID, "0123456789");

        assertThat(logs.path(ID, STDERR)).isEqualTo(root.resolve("12/12345.6.2.err"));
        assertThat(logs.exists(ID)).isTrue();
        assertThat(logs.size(ID, STDOUT)).isEqualTo(10);
        assertThat(logs.read(ID, STDOUT, 2, 3).toStringUtf8()).isEqualTo("234");
        assertThat(logs.read(ID, STDOUT, 8, Integer.MAX_VALUE).toStringUtf8()).isEqualTo("89");
        assertThat(logs.read(ID, STDOUT, Long.MAX_VALUE, 3)).isEmpty();
        assertThat(logs.tail(ID, STDOUT, 4).toStringUtf8()).isEqualTo("6789");
        assertThat(logs.tail(ID, STDOUT, 40).toStringUtf8()).isEqualTo("0123456789");
    }

    @Test
    void aMissingLogReadsAsEmpty() throws IOException {
        assertThat(logs.exists(ID)).isFalse();
        assertThat(logs.size(ID, STDOUT)).isZero();
        assertThat(logs.read(ID, STDOUT, 0, 10)).isEmpty();
        assertThat(logs.tail(ID, STDOUT, 10)).isEmpty();
        assertThat(tailOffset(10)).isZero();
        assertThat(new LogFiles(root.resolve("none")).expire(CUTOFF, Set.of())).isZero();
    }

    @Test
    void theTailOfAProgressBarIsItsLastUpdates() throws IOException {
        write(
                ID,
                IntStream.rangeClosed(1, 100_000).mapToObj(step -> step + "\r").collect(Collectors.joining()));

        assertThat(logs.read(ID, STDOUT, tailOffset(3), 1000).toStringUtf8()).isEqualTo("99998\r99999\r100000\r");
    }

    @Test
    void readingBackwardsFindsTheSameLinesAsReadingForwards() throws IOException {
        Pattern line = Pattern.compile("x*(\r\n|\r|\n)|x+");
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            String text = random.ints(random.nextInt(seed % 10 == 0 ? 200_000 : 12), 0, 3)
                    .mapToObj(List.of("x", "\r", "\n")::get)
                    .collect(Collectors.joining());
            List<Integer> starts =
                    line.matcher(text).results().map(MatchResult::start).toList();
            int lines = random.nextInt(starts.size() + 2);
            write(ID, text);

            long expected = lines == 0 ? text.length() : lines > starts.size() ? 0 : starts.get(starts.size() - lines);
            assertThat(tailOffset(lines)).as("seed %d", seed).isEqualTo(expected);
        }
    }

    @Test
    void theSearchInAGigabyteWithNoLineEndsIsBounded() throws IOException {
        write(ID, "");
        try (var sparse = new RandomAccessFile(logs.path(ID, STDOUT).toFile(), "rw")) {
            sparse.setLength(1 << 30);
        }

        assertThat(tailOffset(10)).isEqualTo((1 << 30) - (10 << 20));
        assertThat(tailOffset(Integer.MAX_VALUE)).isEqualTo((1 << 30) - (256 << 20));
    }

    @Test
    void expiresOldAttemptsAndTheirEmptyFoldersAndNothingElse() throws IOException {
        AttemptId old = Ids.attempt(1, 0, 1);
        AttemptId kept = Ids.attempt(1000, 0, 1);
        AttemptId recent = Ids.attempt(1001, 0, 1);
        AttemptId silentOnStderr = Ids.attempt(1002, 0, 1);
        for (AttemptId id : List.of(old, kept, recent, silentOnStderr)) {
            write(id, "text");
            logs.markEnded(id, id.equals(recent) ? CUTOFF : OLD);
        }
        Files.setLastModifiedTime(logs.path(silentOnStderr, STDOUT), FileTime.from(CUTOFF));
        Path foreign = Files.setLastModifiedTime(Files.createFile(root.resolve("1/notes.out")), FileTime.from(OLD));
        Files.setLastModifiedTime(root.resolve("0"), FileTime.from(OLD));
        Path aboutToBeUsed = Files.createDirectory(root.resolve("2"));

        assertThat(logs.expire(CUTOFF, Set.of(kept))).isEqualTo(1);

        assertThat(root.resolve("0")).doesNotExist();
        assertThat(List.of(kept, recent, silentOnStderr))
                .allSatisfy(id -> assertThat(logs.path(id, STDERR)).exists());
        assertThat(foreign).exists();
        assertThat(aboutToBeUsed).exists();
    }

    private void write(AttemptId id, String stdout) throws IOException {
        Files.createDirectories(logs.path(id, STDOUT).getParent());
        Files.writeString(logs.path(id, STDOUT), stdout);
        Files.writeString(logs.path(id, STDERR), "");
    }

    @Test
    void aPieceIsAsLongAsAskedForUpToTheLargest() throws IOException {
        Path log = logs.path(ID, STDOUT);
        Files.createDirectories(log.getParent());
        Files.write(log, new byte[2 * LogFiles.PIECE_BYTES]);

        for (int asked : new int[] {0, 10, Integer.MAX_VALUE, -1}) {
            LogRead read =
                    logs.read(ReadLog.newBuilder().setId(ID).setMaxBytes(asked).build());
            assertThat(read.getStdout().getData().size()).isEqualTo(asked == 10 ? 10 : LogFiles.PIECE_BYTES);
        }
    }

    private long tailOffset(int lines) throws IOException {
        return logs.read(ReadLog.newBuilder().setId(ID).setTailLines(lines).build())
                .getStdout()
                .getOffset();
    }
}
