package io.berth.store;

import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.store.Records.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.Changes;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplicationTest {
    @Test
    void acknowledgedJobSurvivesTheLossOfTheLeadersDisk(@TempDir Path directory) {
        try (LocalCluster cluster = LocalCluster.running(directory, 3)) {
            cluster.commit(Changes.newBuilder().addJobs(job(1, QUEUED)));
            cluster.wipe(0);

            assertThat(cluster.takeOver(1).getChanges().getJobsList())
                    .containsExactly(job(1, QUEUED).build());
            cluster.tend();
            cluster.stop(1);
            assertThat(cluster.takeOver(0).getChanges().getJobsList())
                    .containsExactly(job(1, QUEUED).build());
        }
    }
}
