package io.berth.runner.cgroups;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.v1.Enforcement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On plain files that stand in for a cgroup of version 2. */
class CgroupForecastTest {
    @TempDir
    Path directory;

    @Test
    void aCgroupOfItsOwnGivesWhatIsDelegatedAndASharedOneOnlyTheKill() throws IOException {
        Files.writeString(directory.resolve("cgroup.controllers"), "cpuset memory pids\n");
        Files.writeString(directory.resolve("cgroup.type"), "domain\n");
        Files.writeString(
                directory.resolve("cgroup.procs"), ProcessHandle.current().pid() + "\n");
        Enforcement kill = Enforcement.newBuilder().setKill("cgroup2").build();

        assertThat(forecast())
                .isEqualTo(
                        new CgroupForecast(kill.toBuilder().setMemory("cgroup2").build(), List.of()));

        Files.writeString(
                directory.resolve("cgroup.procs"), ProcessHandle.current().pid() + 1 + "\n");

        assertThat(forecast().enforcement()).isEqualTo(kill);
        assertThat(forecast().obstacles()).singleElement().asString().contains("other programs");
    }

    @Test
    void oneThatCannotBeWrittenGivesNothing() {
        assertThat(forecast().enforcement()).isEqualTo(Enforcement.getDefaultInstance());
        assertThat(forecast().obstacles()).singleElement().asString().contains("may not write");
        assertThat(directory).isEmptyDirectory();
    }

    private CgroupForecast forecast() {
        return CgroupForecast.of(List.of(new OwnCgroup("/a", directory)));
    }
}
