package io.berth.store;

import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.store.Records.batch;
import static io.berth.store.Records.environment;
import static io.berth.store.Records.ids;
import static io.berth.store.Records.job;
import static io.berth.store.Records.task;
import static io.berth.store.Records.using;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.bus.Batch;
import io.berth.api.bus.FindJob;
import io.berth.api.bus.JobQuery;
import io.berth.api.bus.StoredJobs;
import io.berth.api.records.Changes;
import io.berth.api.records.CommandList;
import io.berth.api.records.Environment;
import io.berth.api.records.JobRecord;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.UsageRecord;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OneMasterTest {
    private LocalCluster cluster;
    private History history;
    private long epoch;

    @BeforeEach
    void open(@TempDir Path directory) {
        cluster = LocalCluster.running(directory, 1);
        history = new History(cluster.file(0));
        epoch = cluster.takeOver(0).getEpoch();
    }

    @AfterEach
    void close() {
        history.close();
        cluster.close();
    }

    @Test
    void takeoverReturnsExactlyTheLiveRecordsInAHigherEpoch() {
        Environment old = environment("old");
        Environment used = environment("used");
        Changes.Builder live = Changes.newBuilder()
                .setNextJobId(4)
                .addNodes(NodeRecord.newBuilder().setName("a"))
                .addEnvironments(used)
                .addJobs(using(used, job(2, RUNNING)))
                .addTasks(task(2, RUNNING))
                .addJobs(job(3, QUEUED));
        commit(live.clone()
                .addEnvironments(old)
                .addJobs(using(old, job(1, RUNNING)))
                .addTasks(task(1, RUNNING)));
        commit(Changes.newBuilder().addJobs(using(old, job(1, COMPLETED))).addTasks(task(1, COMPLETED)));
        cluster.stop(0);

        cluster.start(0);

        assertThat(cluster.takeOver(0)).isEqualTo(batch(epoch + 1, live));
        assertThat(history.job(FindJob.newBuilder().setTarget(Ids.job(1)).build())
                        .orElseThrow()
                        .getTasksList())
                .containsExactly(task(1, COMPLETED));
    }

    @Test
    void loadedRecordsAreNotKept() {
        commit(Records.queued(1));
        WeakReference<Batch> loaded = new WeakReference<>(cluster.takeOver(0));

        for (int tries = 0; tries < 10 && loaded.get() != null; tries++) {
            System.gc();
        }

        assertThat(loaded.get()).isNull();
    }

    @Test
    void idleMasterLeavesItsDiskAlone() {
        commit(Records.queued(1));
        cluster.tend();
        cluster.delivered.clear();

        cluster.tend();
        commit(Changes.newBuilder());

        assertThat(cluster.delivered).isEmpty();
    }

    @Test
    void commitIsOneRequestAndSoOneTransaction() {
        cluster.delivered.clear();

        commit(Records.queued(1));

        assertThat(cluster.delivered).singleElement().matches(call -> Disk.needsSync(call.request()));
        assertThat(List.of(rows("jobs"), rows("pending"))).containsExactly(1L, 0L);
    }

    @Test
    void usagesSchedulesAndTheListsOfLiveJobsSurviveTakeoverAndPurge() {
        Changes.Builder kept = Changes.newBuilder()
                .setNextJobId(3)
                .addJobs(job(2, QUEUED))
                .addCommandLists(CommandList.newBuilder().setJob(2).setLines(ByteString.copyFromUtf8("true\n")))
                .addUsages(UsageRecord.newBuilder().setUser("ada").setGpuHours(1.5))
                .addSchedules(Records.schedule("nightly").setLastJob(1));
        commit(Changes.newBuilder()
                .addJobs(job(1, FAILED))
                .addCommandLists(CommandList.newBuilder().setJob(1))
                .addSchedules(Records.schedule("nightly"))
                .addSchedules(Records.schedule("weekly")));
        commit(kept.clone().addRemovedSchedules("nightly").addRemovedSchedules("weekly"));
        assertThat(cluster.takeOver(0).getChanges()).isEqualTo(kept.build());
        assertThat(rows("command_lists")).isEqualTo(2);

        commit(Changes.newBuilder().addPurgedJobs(1));
        cluster.tend();

        assertThat(cluster.takeOver(0).getChanges()).isEqualTo(kept.build());
        assertThat(List.of(rows("command_lists"), rows("tombstones"))).containsExactly(1L, 0L);
    }

    @Test
    void fullDiskRefusesUntilItHasRoomAndStillSyncsAfterwards() throws Exception {
        cluster.close();
        Changes.Builder large = Changes.newBuilder().addJobs(job(1, QUEUED).setReason("x".repeat(8 << 20)));
        try (Sql sql = Sql.open(cluster.file(0), true)) {
            Proposer proposer = Records.soleMaster(new Disk(sql, 1));
            long first = cluster.await(proposer.takeOver()).getEpoch();
            sql.numbers("PRAGMA max_page_count = 1");

            assertThatThrownBy(() -> cluster.await(proposer.commit(batch(first, large))))
                    .hasMessageContainingAll("DISK_FULL", "Free some space");

            Batch live = cluster.await(proposer.takeOver());
            assertThat(live.getChanges().getJobsCount()).isZero();
            sql.numbers("PRAGMA max_page_count = 1000000");
            cluster.await(proposer.commit(batch(live.getEpoch(), large)));
            proposer.tend();
            assertThat(sql.numbers("PRAGMA synchronous")).as("FULL").containsExactly(2L);
        }
        assertThat(rows("jobs")).isEqualTo(1);
    }

    @Test
    void deposedLeaderWritesNothingAndTheNextIsNotHindered() {
        Batch late = batch(epoch, Changes.newBuilder().addJobs(job(1, QUEUED)));
        epoch = cluster.takeOver(0).getEpoch();

        assertThatThrownBy(() -> cluster.await(cluster.proposer(0).commit(late)))
                .hasMessageContaining("UNAVAILABLE");
        commit(Changes.newBuilder().addJobs(job(2, QUEUED)));

        assertThat(ids(history.listings().jobs(query().build()))).containsExactly(2L);
    }

    @Test
    void purgeKeepsTheIdCounterAndAnyEnvironmentStillInUse() {
        Environment shared = environment("shared");
        commit(Changes.newBuilder()
                .setNextJobId(3)
                .addEnvironments(shared)
                .addJobs(using(shared, job(1, FAILED)))
                .addTasks(task(1, FAILED))
                .addJobs(using(shared, job(2, FAILED))));
        assertThat(history.endedBefore(2, 10)).containsExactly(1L);

        commit(Changes.newBuilder().addPurgedJobs(1));
        assertThat(List.of(rows("jobs"), rows("tasks"), rows("environments"))).containsExactly(1L, 0L, 1L);

        commit(Changes.newBuilder().addPurgedJobs(2));
        assertThat(rows("environments")).isZero();
        assertThat(cluster.takeOver(0).getChanges().getNextJobId()).isEqualTo(3);
    }

    @Test
    void keyBelongsToItsOwnerAndOutlivesTheJob() {
        commit(Changes.newBuilder().addJobs(job(7, COMPLETED).setSubmissionKey("k")));

        assertThat(history.jobWithKey("ada", "k").orElseThrow().getJob().getId())
                .isEqualTo(7);
        assertThat(history.jobWithKey("grace", "k")).isEmpty();
    }

    @Test
    void queriesFilterPageAndTakeTextAsText() {
        Changes.Builder changes = Changes.newBuilder().addJobs(job(9, QUEUED));
        for (int id = 1; id <= 8; id++) {
            changes.addJobs(job(id, id % 2 == 0 ? FAILED : COMPLETED).setUser(id <= 4 ? "ada" : "o'neil"));
        }
        commit(changes);

        StoredJobs page =
                history.listings().jobs(query().setAfterId(2).setLimit(3).build());
        assertThat(ids(page)).containsExactly(3L, 4L, 5L);
        assertThat(page.getMore()).isTrue();
        assertThat(ids(history.listings()
                        .jobs(query().setUser("o'neil").addStates(FAILED).build())))
                .containsExactly(6L, 8L);
        assertThat(ids(history.listings()
                        .jobs(query().addStates(COMPLETED).setLastEnded(2).build())))
                .containsExactly(5L, 7L);
        assertThat(ids(history.listings().jobs(query().setUser("' OR ''='").build())))
                .isEmpty();
    }

    @Test
    void pageOfHugeRecordsIsCutBySize() {
        Changes.Builder changes = Changes.newBuilder();
        for (int id = 1; id <= 30; id++) {
            JobRecord.Builder job = job(id, QUEUED);
            job.getSpecBuilder().setName("x".repeat(250_000));
            changes.addJobs(job);
        }
        commit(changes);

        StoredJobs page = history.listings().jobs(query().build());

        assertThat(page.getSerializedSize()).isBetween(1 << 20, 3 << 20);
        assertThat(page.getMore()).isTrue();
    }

    private void commit(Changes.Builder changes) {
        cluster.commit(changes);
    }

    private long rows(String table) {
        return cluster.count(0, table);
    }

    private static JobQuery.Builder query() {
        return JobQuery.newBuilder().setLimit(100);
    }
}
