package io.berth.runner.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.records.AttemptStatus;
import io.berth.runner.wire.AttemptState;
import io.berth.testing.Damage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class JournalFuzzTest {
    private static final List<AttemptState> WRITTEN = List.of(state(1), state(2), state(3));

    @Property(seed = "1", tries = 300)
    void damagedJournalGivesItsFirstEntriesAndTakesMore(@ForAll("journals") byte[] bytes) throws IOException {
        Path directory = Files.createTempDirectory("journal");
        Files.write(directory.resolve("journal"), bytes);

        Journal successor = open(directory);
        List<AttemptState> kept = new ArrayList<>(successor.recover());
        assertThat(kept).isEqualTo(WRITTEN.subList(0, kept.size()));

        assertThat(successor.record(state(9))).isTrue();
        kept.add(state(9));
        assertThat(open(directory).recover()).isEqualTo(kept);
        remove(directory);
    }

    @Provide
    Arbitrary<byte[]> journals() throws IOException {
        Path directory = Files.createTempDirectory("journal");
        WRITTEN.forEach(open(directory)::record);
        byte[] whole = Files.readAllBytes(directory.resolve("journal"));
        remove(directory);
        return Damage.toBytes(whole);
    }

    private static Journal open(Path directory) {
        return new Journal(directory, warning -> {});
    }

    private static void remove(Path directory) throws IOException {
        Files.delete(directory.resolve("journal"));
        Files.delete(directory);
    }

    private static AttemptState state(long job) {
        return AttemptState.newBuilder()
                .setStatus(AttemptStatus.newBuilder().setId(Ids.attempt(job, 0, 1)))
                .setMark("a mark")
                .build();
    }
}
