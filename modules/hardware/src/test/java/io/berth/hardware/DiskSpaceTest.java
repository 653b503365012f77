package io.berth.hardware;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DiskSpaceTest {
    @Test
    void shortageGivesBothNumbers() {
        DiskSpace disk = new DiskSpace(Path.of("/data"), 64);

        assertThat(disk.shortage(64)).isEmpty();
        assertThat(disk.shortage(63).orElseThrow()).contains("/data is full (63", "min_free_disk is 64");
    }

    @Test
    void nodeStopsBeforeItsSupervisorWouldEvenWithNoMinimum() {
        DiskSpace disk = new DiskSpace(Path.of("/data"), 0);

        assertThat(disk.shortage(2)).isEmpty();
        assertThat(disk.shortage(1).orElseThrow()).contains("jobs need 2");
    }
}
