package io.berth.store;

import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.store.Records.ids;
import static io.berth.store.Records.job;
import static io.berth.store.Records.task;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.berth.api.bus.JobQuery;
import io.berth.api.bus.StoredJobs;
import io.berth.api.bus.TaskQuery;
import io.berth.api.records.Changes;
import io.berth.api.records.CommandList;
import io.berth.api.records.JobRecord;
import io.berth.api.v1.JobState;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ListingsTest extends OneHistory {

    @Test
    void everyWordOfASearchIsTheIdOrPartOfTheNameUserOrCommand() {
        cluster.commit(Changes.newBuilder()
                .addJobs(named(1, "ResNet", "train.py"))
                .addJobs(named(2, "vit", "train.py"))
                .addJobs(named(12, "vit", "eval.py")));

        assertThat(ids(history.listings()
                        .jobs(query(10).setSearch(" TRAIN  resn").build())))
                .containsExactly(1L);
        assertThat(ids(history.listings().jobs(query(10).setSearch("2").build())))
                .containsExactly(2L);
        assertThat(ids(history.listings()
                        .jobs(query(10)
                                .setSearch("ada vit")
                                .setNewestFirst(true)
                                .build())))
                .containsExactly(12L, 2L);
        assertThat(ids(history.listings().jobs(query(10).setSearch("%").build())))
                .isEmpty();
    }

    @Test
    void searchThatFindsNothingForLongStopsAndSaysWhereToGoOn() {
        Changes.Builder changes = Changes.newBuilder().addJobs(named(1, "needle", "true"));
        LongStream.rangeClosed(2, 20_010).forEach(id -> changes.addJobs(job(id, COMPLETED)));
        cluster.commit(changes);
        JobQuery.Builder search = query(10).setSearch("needle").setNewestFirst(true);

        StoredJobs first = history.listings().jobs(search.build());
        StoredJobs second =
                history.listings().jobs(search.setAfterId(first.getLastId()).build());

        assertThat(first)
                .isEqualTo(StoredJobs.newBuilder().setMore(true).setLastId(11).build());
        assertThat(ids(second)).containsExactly(1L);
        assertThat(second.getMore()).isFalse();
    }

    @Test
    void namedJobsComeInTheOrderAskedWithoutTheUnknown() {
        cluster.commit(Changes.newBuilder()
                .addJobs(job(1, QUEUED))
                .addJobs(job(2, FAILED))
                .addJobs(job(3, QUEUED)));

        assertThat(ids(history.listings()
                        .jobs(query(10).addAllIds(List.of(3L, 9L, 2L, 1L)).build())))
                .containsExactly(3L, 2L, 1L);
        assertThat(ids(history.listings()
                        .jobs(query(10)
                                .addAllIds(List.of(3L, 2L))
                                .addStates(QUEUED)
                                .build())))
                .containsExactly(3L);
    }

    @Test
    void tasksComeByStateEachWithItsOwnCommand() {
        JobRecord.Builder array = job(1, RUNNING);
        array.getSpecBuilder().setListedCommands(true).getArrayBuilder().setStep(1);
        Changes.Builder changes = Changes.newBuilder()
                .addJobs(array)
                .addCommandLists(
                        CommandList.newBuilder().setJob(1).setLines(ByteString.copyFromUtf8("a\nb\nc\nd\ne\n")));
        List<JobState> states = List.of(FAILED, FAILED, COMPLETED, FAILED, FAILED);
        IntStream.range(0, 5)
                .forEach(index ->
                        changes.addTasks(task(1, states.get(index)).toBuilder().setIndex(index)));
        cluster.commit(changes);

        StoredJobs page = history.listings()
                .tasks(TaskQuery.newBuilder()
                        .setJob(1)
                        .addStates(FAILED)
                        .setFirstIndex(1)
                        .setLimit(2)
                        .build())
                .orElseThrow();

        assertThat(page.getJobsList())
                .extracting(one -> one.getListedCommand().toStringUtf8())
                .containsExactly("b", "d");
        assertThat(page.getMore()).isTrue();
    }

    private static JobQuery.Builder query(int limit) {
        return JobQuery.newBuilder().setLimit(limit);
    }

    private static JobRecord.Builder named(long id, String name, String command) {
        JobRecord.Builder job = job(id, COMPLETED);
        job.getSpecBuilder().setName(name).addArgv(ByteString.copyFromUtf8(command));
        return job;
    }
}
