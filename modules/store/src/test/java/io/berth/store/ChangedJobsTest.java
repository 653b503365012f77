package io.berth.store;

import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.store.Records.job;
import static io.berth.store.Records.queued;
import static io.berth.store.Records.task;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.bus.ChangeCursor;
import io.berth.api.bus.ChangePage;
import io.berth.api.bus.ChangeQuery;
import io.berth.api.records.Changes;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StoredJob;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangedJobsTest extends OneHistory {

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void readerWhoPagesWhileJobsChangeEndsWithTheLatestOfEachAndNeverGoesBack(long seed) {
        Random random = new Random(seed);
        Map<Long, Integer> written = new HashMap<>();
        Map<Long, Integer> read = new HashMap<>();
        ChangePage page = since(ChangeQuery.newBuilder());
        for (int version = 1; version <= 20 || page.getMore(); version++) {
            if (version <= 20) {
                Changes.Builder changes = Changes.newBuilder();
                for (long id : random.longs(random.nextInt(2 * ChangedJobs.PAGE_SIZE), 1, 3000)
                        .distinct()
                        .toArray()) {
                    // Some change in their task alone.
                    if (!written.containsKey(id) || random.nextBoolean()) {
                        changes.addJobs(job(id, RUNNING));
                    }
                    changes.addTasks(task(id, RUNNING).toBuilder().setRetriesUsed(version));
                    written.put(id, version);
                }
                cluster.commit(changes);
            }
            page = since(ChangeQuery.newBuilder().setFrom(page.getNext()));
            for (StoredJob job : page.getJobsList()) {
                int seen = job.getTasks(0).getRetriesUsed();
                assertThat(seen)
                        .isGreaterThanOrEqualTo(read.getOrDefault(job.getJob().getId(), 0));
                read.put(job.getJob().getId(), seen);
            }
        }

        assertThat(read).isEqualTo(written);
        assertThat(since(ChangeQuery.newBuilder().setFrom(page.getNext())).getJobsList())
                .isEmpty();
    }

    @Test
    void cursorHoldsAcrossANewEpochAndSelectsByUser() {
        cluster.commit(queued(1));
        ChangeCursor cursor = since(ChangeQuery.newBuilder()).getNext();
        cluster.takeOver(0);
        cluster.commit(queued(2).addJobs(job(3, QUEUED).setUser("bob")));

        assertThat(since(ChangeQuery.newBuilder().setFrom(cursor).setUser("ada").setIdsOnly(true))
                        .getJobsList())
                .containsExactly(StoredJob.newBuilder()
                        .setJob(JobRecord.newBuilder().setId(2))
                        .build());
    }

    @Test
    void pageSortsNoMoreThanTheBatchesThatItNeeds() {
        List<String> plan = new ArrayList<>();
        try (Sql sql = Sql.open(cluster.file(0), false)) {
            for (String source : ChangedJobs.SOURCES) {
                sql.transaction(() -> {
                    sql.forEachRow(
                            "EXPLAIN QUERY PLAN " + source, List.of(1, 1), row -> plan.add(row.getString("detail")));
                    return plan;
                });
            }
        }

        assertThat(String.join("\n", plan))
                .contains("jobs_by_batch", "tasks_by_batch")
                .doesNotContain("B-TREE FOR ORDER BY");
    }

    @Test
    void cursorFromTheFutureIsRefused() {
        assertThatThrownBy(() -> since(ChangeQuery.newBuilder()
                        .setFrom(ChangeCursor.newBuilder().setBatch(99))))
                .hasMessageContainingAll("BAD_REQUEST", "ahead");
    }

    private ChangePage since(ChangeQuery.Builder query) {
        return history.changes(query.build());
    }
}
