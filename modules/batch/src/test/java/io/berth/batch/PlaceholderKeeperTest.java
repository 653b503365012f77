package io.berth.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.Ids;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlaceholderKeeperTest {
    @TempDir
    Path directory;

    private final FakeBatchSystem system = new FakeBatchSystem();
    private PlaceholderKeeper keeper;

    @BeforeEach
    void restart() throws IOException {
        keeper = new PlaceholderKeeper(FakeBatchSystem.SHADOW, account -> system, new PlaceholderFiles(directory));
    }

    @Test
    void placeholderThatEndsUnderARunningJobIsReplaced() {
        startOne();

        system.set("1", BatchState.ENDED);
        keeper.sweep();

        assertThat(system.live()).containsExactly("2");
    }

    @Test
    void placeholderThatEndsBeforeItStartsFailsItsBooking() {
        Placeholder placeholder = submitOne();

        system.set("1", BatchState.ENDED);
        keeper.sweep();

        assertThatThrownBy(placeholder.started::join)
                .hasRootCauseMessage("its placeholder 1 in torque ended before it held any cores");
        assertThat(system.live()).isEmpty();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void silentServerDoublesNothingAndIsAskedUntilThePlaceholderIsGone() {
        Placeholder placeholder = startOne();
        system.reachable = false;
        keeper.sweep();
        placeholder.released = true;
        keeper.hurry();
        keeper.sweep();
        assertThat(system.live()).containsExactly("1");

        system.reachable = true;
        keeper.sweep();
        keeper.sweep();

        assertThat(system.live()).isEmpty();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void submissionThatTheServerAcceptsLateIsFoundByNameAndRemoved() {
        system.reachable = false;
        Placeholder placeholder = submitOne();
        assertThatThrownBy(placeholder.started::join).hasMessageContaining("cannot connect to server");
        system.reachable = true;
        keeper.sweep();

        system.accept(system.lastName);
        for (int i = 0; i <= PlaceholderKeeper.SWEEPS_OF_DOUBT; i++) {
            keeper.sweep();
        }

        assertThat(system.live()).isEmpty();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void afterARestartNothingIsRemovedOrReplacedUntilItIsKnownWhatRuns() throws IOException {
        Placeholder before = startOne();
        Files.writeString(directory.resolve("berth-damaged"), "?");
        restart();
        keeper.sweep();
        assertThat(system.live()).containsExactly("1");

        system.set("1", BatchState.ENDED);
        keeper.sweep();
        assertThat(system.live()).isEmpty();

        Placeholder after = keeper.placeholders().element();
        assertThat(after.need).isEqualTo(before.need);
        after.wanted = true;
        keeper.sweep();
        assertThat(system.live()).containsExactly("2");
    }

    @Test
    void placeholderThatNoCommandCouldSubmitIsForgotten() throws IOException {
        BatchSystem absent = new Torque(
                FakeCommands.NO_SITE, "ann", ChildProcesses.asThisAccount(Map.of("PATH", directory.toString())));
        keeper = new PlaceholderKeeper(FakeBatchSystem.SHADOW, account -> absent, new PlaceholderFiles(directory));
        Placeholder placeholder = submitOne();
        keeper.sweep();

        assertThatThrownBy(placeholder.started::join).hasMessageContaining("qsub is not on the node's PATH");
        assertThat(keeper.placeholders()).isEmpty();
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void onlyOtherJobsAreCounted() {
        startOne();
        system.accept("a stranger's");

        assertThat(keeper.count("root")).contains(new NodeCores(8, 2));
    }

    private Placeholder submitOne() {
        Placeholder placeholder =
                Placeholder.of(new Bookings.Need(Ids.attempt(7, 0, 1), "ann lee", 2, Duration.ofHours(1)));
        keeper.placeholders().add(placeholder);
        keeper.hurry();
        return placeholder;
    }

    private Placeholder startOne() {
        Placeholder placeholder = submitOne();
        assertThat(placeholder.started).isNotDone();
        system.set(system.live().get(0), BatchState.RUNNING);
        keeper.hurry();
        assertThat(placeholder.started).isCompleted();
        return placeholder;
    }
}
