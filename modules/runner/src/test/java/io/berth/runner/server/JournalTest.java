package io.berth.runner.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.records.AttemptStatus;
import io.berth.runner.wire.AttemptState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
    @TempDir
    Path directory;

    @Test
    void aTailTornAtAnyByteLosesOnlyItsOwnEntry() throws IOException {
        Path file = directory.resolve("journal");
        Journal journal = open();
        journal.record(state(1, ""));
        long firstEnd = Files.size(file);
        journal.record(state(2, "a"));
        byte[] whole = Files.readAllBytes(file);

        for (int length = (int) firstEnd; length < whole.length; length++) {
            Files.write(file, Arrays.copyOf(whole, length));
            Journal successor = open();
            assertThat(successor.recover()).containsExactly(state(1, ""));
            successor.record(state(3, ""));
            assertThat(open().recover()).containsExactly(state(1, ""), state(3, ""));
        }
    }

    @Test
    void anEntryWithTheWrongChecksumIsNotBelieved() throws IOException {
        Path file = directory.resolve("journal");
        open().record(state(1, "a note"));
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length - 1] ^= 1;
        Files.write(file, bytes);

        assertThat(open().recover()).isEmpty();
    }

    @Test
    void staysBoundedAndKeepsWhatIsNotForgotten() throws IOException {
        Journal journal = open();
        journal.record(state(0, "kept"));
        for (int job = 1; job < 5000; job++) {
            journal.record(state(job, "x".repeat(1000)));
            journal.forget(Ids.attempt(job, 0, 1));
        }

        assertThat(Files.size(directory.resolve("journal"))).isLessThan(2 * Journal.COMPACTION_STEP_BYTES);
        assertThat(open().recover()).containsExactly(state(0, "kept"));
    }

    private Journal open() {
        return new Journal(directory, new OutputFile(directory)::print);
    }

    private static AttemptState state(long job, String note) {
        return AttemptState.newBuilder()
                .setStatus(
                        AttemptStatus.newBuilder().setId(Ids.attempt(job, 0, 1)).setNote(note))
                .build();
    }
}
