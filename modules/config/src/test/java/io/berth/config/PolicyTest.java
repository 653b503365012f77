package io.berth.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PolicyTest {
    @TempDir
    Path directory;

    @Test
    void everyKeyReachesItsAccessor() throws IOException {
        assertThat(load("""
                        max_queue_size: 7
                        max_retries: 0
                        retry_backoff: 2m
                        default_walltime: 1h
                        max_walltime: 1d
                        min_priority: -5
                        user_jobs: {default: 8, override: {guest: 4}}
                        user_gpus: 2
                        fair_share: {weight: 0.5, half_life: 3d}
                        aging: 0
                        node_timeout: 30s
                        gang_timeout: 1h
                        first_job_id: 1000
                        """, Map.of()))
                .isEqualTo(new Policy(
                        7,
                        0,
                        Duration.ofMinutes(2),
                        Duration.ofHours(1),
                        Duration.ofDays(1),
                        -5,
                        new UserCap(OptionalInt.of(8), Map.of("guest", 4)),
                        new UserCap(OptionalInt.of(2), Map.of()),
                        0.5,
                        Duration.ofDays(3),
                        Duration.ZERO,
                        Duration.ofSeconds(30),
                        Duration.ofHours(1),
                        Duration.ofMinutes(5),
                        1000));
    }

    @Test
    void nodeTimeoutThatAHealthyWorkerWouldMissIsRefused() {
        assertThatThrownBy(() -> load("node_timeout: 0", Map.of())).hasMessageContaining("at least 5s");
    }

    @Test
    void byDefaultJobsAreRetriedAndNothingIsCapped() {
        assertThat(Policy.of(Map.of()))
                .returns(3, Policy::maxRetries)
                .returns(Duration.ofSeconds(10), Policy::retryBackoff)
                .returns(Duration.ZERO, Policy::defaultWalltime)
                .returns(Duration.ZERO, Policy::maxWalltime)
                .returns(0, Policy::minPriority)
                .returns(OptionalInt.empty(), policy -> policy.userJobs().of("ada"))
                .returns(OptionalInt.empty(), policy -> policy.userGpus().of("ada"));
    }

    @Test
    void overrideBindsOnlyItsUserAndZeroIsACap() throws IOException {
        UserCap cap = load("user_gpus: {override: {Guest: 0}}", Map.of()).userGpus();

        assertThat(cap.of("Guest")).hasValue(0);
        assertThat(cap.of("ada")).isEmpty();
    }

    @Test
    void variablesReachIntoCapsAndFairShare() throws IOException {
        Policy policy = load(
                "user_jobs: {default: 8, override: {Guest: 4, bob: 1}}\nuser_gpus: 2",
                Map.of(
                        "BERTH_USER_JOBS_DEFAULT", "6",
                        "BERTH_USER_JOBS_OVERRIDE_GUEST", "3",
                        "BERTH_USER_GPUS_OVERRIDE_ADA", "4",
                        "BERTH_FAIR_SHARE_HALF_LIFE", "1h"));

        assertThat(policy.userJobs()).isEqualTo(new UserCap(OptionalInt.of(6), Map.of("Guest", 3, "bob", 1)));
        assertThat(policy.userGpus()).isEqualTo(new UserCap(OptionalInt.of(2), Map.of("ada", 4)));
        assertThat(policy.fairShareHalfLife()).isEqualTo(Duration.ofHours(1));
    }

    private Policy load(String text, Map<String, String> env) throws IOException {
        Home home = Home.at(directory);
        Files.writeString(home.configFile(), text);
        Settings.Loaded loaded = Settings.load(home, Optional.empty(), env);
        assertThat(loaded.warnings()).isEmpty();
        return loaded.settings().policy();
    }
}
