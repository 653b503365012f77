package io.berth.store;

import static io.berth.api.v1.JobState.CANCELLED;
import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.store.Records.environment;
import static io.berth.store.Records.job;
import static io.berth.store.Records.task;
import static io.berth.store.Records.using;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.berth.api.bus.FindJob;
import io.berth.api.bus.JobQuery;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.Revival;
import io.berth.api.records.Changes;
import io.berth.api.records.CommandList;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import io.berth.api.records.TokenRecord;
import io.berth.api.v1.JobState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HistoryTest extends OneHistory {
    private static final JobRef ARRAY = JobRef.newBuilder().setJob(1).build();
    private static final ByteString LINES = ByteString.copyFromUtf8("first\nsecond\nlast\n");

    @Test
    void arrayInDetailShowsTenTasksWithFailuresFirstAndAtMostFiveOfAState() {
        cluster.commit(array(
                COMPLETED, COMPLETED, COMPLETED, COMPLETED, RUNNING, CANCELLED, FAILED, FAILED, FAILED, FAILED, FAILED,
                FAILED));

        assertThat(find(ARRAY, true).getTasksList())
                .extracting(TaskRecord::getIndex)
                .containsExactly(6, 7, 8, 9, 10, 4, 5, 0, 1, 2);
        assertThat(find(ARRAY, false).getTasksList()).isEmpty();
        assertThat(history.listings()
                        .jobs(JobQuery.newBuilder().setLimit(1).build())
                        .getJobs(0)
                        .getTasksList())
                .isEmpty();
    }

    @Test
    void taskInDetailComesWithItsLineEvenBeforeItHasARecord() {
        cluster.commit(array(COMPLETED, RUNNING));

        assertThat(List.of(0, 1, 2, 3))
                .extracting(
                        index -> find(taskAt(index), true).getListedCommand().toStringUtf8())
                .containsExactly("first", "second", "last", "");
        assertThat(find(taskAt(1), false).getTasksList())
                .extracting(TaskRecord::getState)
                .containsExactly(RUNNING);
        assertThat(find(taskAt(1), false).getListedCommand()).isEmpty();
        assertThat(find(taskAt(2), true).getTasksList()).isEmpty();
    }

    @Test
    void revivalBringsTheEnvironmentTheListAndOnlyTasksThatEndedBadly() {
        cluster.commit(array(FAILED, COMPLETED, CANCELLED));

        Revival revival = history.revival(ARRAY).orElseThrow();

        assertThat(revival.getDraft().getEnvironment()).isEqualTo(environment("e"));
        assertThat(revival.getDraft().getCommandLines()).isEqualTo(LINES);
        assertThat(revival.getTasksList()).extracting(TaskRecord::getIndex).containsExactly(0, 2);
        assertThat(revival.getMore()).isFalse();
        assertThat(history.revival(taskAt(0)).orElseThrow().getTasksList())
                .extracting(TaskRecord::getIndex)
                .containsExactly(0);
        assertThat(history.revival(taskAt(1)).orElseThrow().getTasksList()).isEmpty();
        assertThat(history.revival(JobRef.newBuilder().setJob(2).build())).isEmpty();
    }

    @Test
    void revivalOfHugeTasksIsCutBySizeAndSaysSo() {
        Changes.Builder changes = array();
        String reason = "x".repeat(1 << 20);
        for (int index = 0; index < 34; index++) {
            changes.addTasks(task(1, FAILED).toBuilder().setIndex(index).setReason(reason));
        }
        cluster.commit(changes);

        Revival revival = history.revival(ARRAY).orElseThrow();

        assertThat(revival.getTasksCount()).isEqualTo(32);
        assertThat(revival.getMore()).isTrue();
    }

    @Test
    void statesLeaveOutUnknownJobs() {
        cluster.commit(array());

        assertThat(history.states(List.of(1L, 2L)).getByJobMap()).isEqualTo(Map.of(1L, FAILED));
    }

    @Test
    void tokensAreKeptOnceRevokedAndAreNotLiveRecords() {
        TokenRecord ada = TokenRecord.newBuilder().setId("a").setUser("ada").build();
        TokenRecord grace = TokenRecord.newBuilder().setId("b").setUser("grace").build();
        TokenRecord revoked = ada.toBuilder().setRevokeTime(5).build();
        cluster.commit(Changes.newBuilder().addTokens(grace).addTokens(ada));
        cluster.commit(Changes.newBuilder().addTokens(revoked));

        assertThat(cluster.takeOver(0).getChanges().getTokensList()).isEmpty();
        assertThat(history.tokens()).containsExactly(revoked, grace);
        assertThat(history.token("a")).contains(revoked);
        assertThat(history.token("c")).isEmpty();
    }

    private StoredJob find(JobRef target, boolean detail) {
        return history.job(
                        FindJob.newBuilder().setTarget(target).setDetail(detail).build())
                .orElseThrow();
    }

    private static JobRef taskAt(int index) {
        return ARRAY.toBuilder().setTask(index).build();
    }

    private static Changes.Builder array(JobState... tasks) {
        JobRecord.Builder job = using(environment("e"), job(1, FAILED));
        job.getSpecBuilder().setListedCommands(true).getArrayBuilder().setStep(1);
        Changes.Builder changes = Changes.newBuilder()
                .addJobs(job)
                .addEnvironments(environment("e"))
                .addCommandLists(CommandList.newBuilder().setJob(1).setLines(LINES));
        for (int index = 0; index < tasks.length; index++) {
            changes.addTasks(task(1, tasks[index]).toBuilder().setIndex(index));
        }
        return changes;
    }
}
