package io.berth.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.Ids;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShadowJobsTest {
    @TempDir
    Path directory;

    @Test
    void serverThatHangsDoesNotPutOffTheTimeout() throws IOException {
        CompletableFuture<Void> answer = new CompletableFuture<>();
        FakeBatchSystem system = new FakeBatchSystem() {
            @Override
            public String submit(String name, Path script, String output) throws BatchException {
                answer.join();
                return super.submit(name, script, output);
            }
        };

        try (ShadowJobs jobs = ShadowJobs.startWith(FakeBatchSystem.SHADOW, directory, "root", account -> system)) {
            assertThatThrownBy(jobs.book(new Bookings.Need(Ids.attempt(7, 0, 1), "ann", 2, Duration.ZERO))
                            .toCompletableFuture()::join)
                    .hasMessageContaining("its placeholder for 2 cores did not start in torque within 1s");
            answer.complete(null);
        }

        assertThat(system.live()).isEmpty();
    }

    @Test
    void offerLosesOnlyWhatTheBatchSystemHasNoRoomFor() throws IOException {
        FakeBatchSystem system = new FakeBatchSystem();
        system.accept("a stranger's");

        try (ShadowJobs jobs = ShadowJobs.startWith(FakeBatchSystem.SHADOW, directory, "root", account -> system)) {
            assertThat(jobs.unavailableCpuMillis(8000)).isEqualTo(2000);
            assertThat(jobs.unavailableCpuMillis(4000)).isZero();
        }
    }
}
