package io.berth.store;

import static io.berth.store.Records.job;
import static io.berth.store.Records.jobIds;
import static io.berth.store.Records.queued;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.bus.Batch;
import io.berth.api.records.Changes;
import io.berth.api.v1.JobState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotTest {
    private static final long EPOCH = 5_000_000;

    private Path directory;
    private Path copy;

    @BeforeEach
    void choosePlaces(@TempDir Path temporary) {
        directory = temporary;
        copy = temporary.resolve("it's a copy?.db");
    }

    @Test
    void copyDuringCommitsHasWholeBatchesAndAllThatWereAcknowledged() {
        try (LocalCluster cluster = LocalCluster.running(directory, 1)) {
            DatabaseFile source = cluster.file(0);
            AtomicLong acknowledged = new AtomicLong();
            AtomicBoolean done = new AtomicBoolean();
            CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
                for (long id = 2; !done.get(); id += 2) {
                    cluster.commit(
                            queued(id - 1).addJobs(job(id, JobState.QUEUED)).setNextJobId(id + 1));
                    acknowledged.set(id);
                }
            });
            try {
                for (int round = 0; (round < 10 || acknowledged.get() < 100) && !load.isDone(); round++) {
                    long before = acknowledged.get();
                    try (Snapshot snapshot = Snapshot.take(source, directory.resolve("copy" + round))) {
                        assertThat(snapshot.contents().waiting())
                                .isGreaterThanOrEqualTo(before)
                                .isEven()
                                .isEqualTo(snapshot.nextJobId() - 1);
                    }
                }
            } finally {
                done.set(true);
                load.join();
            }
        }
    }

    @Test
    void followersCopyHasTheBatchThatItOnlyVotedFor() {
        try (LocalCluster cluster = LocalCluster.running(directory, 3)) {
            cluster.commit(queued(1));
            assertThat(cluster.count(1, "jobs")).isZero();

            try (Snapshot snapshot = Snapshot.take(cluster.file(1), copy)) {
                snapshot.applyPendingBatch();

                assertThat(snapshot.isBlank()).isFalse();
                assertThat(snapshot.contents().waiting()).isEqualTo(1);
            }
            assertThat(cluster.count(1, "pending")).isEqualTo(1);
            assertThat(directory).isDirectoryNotContaining("glob:**copy*-{wal,shm,journal}");
        }
    }

    @Test
    void diskThatWasNeverFilledIsBlank() {
        try (LocalCluster cluster = new LocalCluster(directory, 3);
                Snapshot snapshot = Snapshot.take(cluster.file(1), copy)) {
            assertThat(snapshot.isBlank()).isTrue();
        }
    }

    @Test
    void copyOfOneOfThreeServesAloneAndGrowsAgain() throws IOException {
        restoreFromOneOfThree();
        try (LocalCluster restored = new LocalCluster(Files.createDirectory(directory.resolve("new")), 1)) {
            Files.move(copy, restored.path(0));
            restored.start(0);
            Batch live = restored.takeOver(0);
            assertThat(live.getEpoch()).isEqualTo(EPOCH + 1);
            assertThat(live.getChanges().getNextJobId()).isEqualTo(1000);
            assertThat(jobIds(live)).containsExactly(1L);

            restored.reconfigure(3);
            restored.start(0, 1, 2);
            restored.takeOver(0);
            restored.stop(0);

            assertThat(restored.takeOver(1).getEpoch()).isGreaterThan(EPOCH);
            assertThat(jobIds(restored.takeOver(2))).containsExactly(1L);
        }
    }

    @Test
    void oldMastersNeitherVoteForItNorOverwriteIt() throws IOException {
        restoreFromOneOfThree();
        try (LocalCluster mixed = new LocalCluster(directory, 3)) {
            Files.delete(mixed.path(0));
            Files.move(copy, mixed.path(0));
            mixed.start(0, 1, 2);
            List<String> restoredRows = mixed.rows(0);

            assertThatThrownBy(() -> mixed.takeOver(0)).hasMessageContaining("already belong to one");
            assertThat(jobIds(mixed.takeOver(1))).containsExactly(1L, 2L);
            mixed.tend();
            assertThat(mixed.rows(0)).isEqualTo(restoredRows);
        }
    }

    @Test
    void holdTakesEveryLiveJobThatIsNotHeldOrBeingCancelled() {
        try (LocalCluster cluster = LocalCluster.running(directory, 1)) {
            cluster.commit(Changes.newBuilder()
                    .addJobs(job(1, JobState.QUEUED))
                    .addJobs(job(2, JobState.QUEUED).setHeld(true))
                    .addJobs(job(3, JobState.RUNNING))
                    .addJobs(job(4, JobState.RUNNING).setCancelled(true))
                    .addJobs(job(5, JobState.FAILED)));

            try (Snapshot snapshot = Snapshot.take(cluster.file(0), copy)) {
                assertThat(snapshot.holdLiveJobs()).containsExactly(1L, 3L);
                assertThat(snapshot.holdLiveJobs()).isEmpty();
                assertThat(snapshot.contents()).isEqualTo(new Snapshot.Contents(2, 2, 1, 0, 0, List.of()));
            }
        }
    }

    /** The old cluster has job 1 at the backup, and job 2 after it. */
    private void restoreFromOneOfThree() {
        try (LocalCluster old = LocalCluster.running(directory, 3)) {
            old.commit(queued(1));
            try (Snapshot snapshot = Snapshot.take(old.file(2), copy)) {
                snapshot.applyPendingBatch();
                snapshot.foundCluster(EPOCH, 1000);
            }
            old.commit(queued(2));
        }
    }
}
