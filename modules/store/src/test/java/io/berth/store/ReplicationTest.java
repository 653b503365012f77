package io.berth.store;

import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.store.Records.environment;
import static io.berth.store.Records.job;
import static io.berth.store.Records.jobIds;
import static io.berth.store.Records.queued;
import static io.berth.store.Records.schedule;
import static io.berth.store.Records.task;
import static io.berth.store.Records.using;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.bus.Batch;
import io.berth.api.bus.DiskState.Role;
import io.berth.api.records.Changes;
import io.berth.api.records.CommandList;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.TokenRecord;
import io.berth.api.records.UsageRecord;
import io.berth.api.v1.Node;
import io.berth.store.LocalCluster.Call;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplicationTest {
    private LocalCluster cluster;

    @BeforeEach
    void start(@TempDir Path directory) {
        cluster = LocalCluster.running(directory, 3);
    }

    @AfterEach
    void close() {
        cluster.close();
    }

    @Test
    void acknowledgedJobSurvivesTheLossOfTheLeadersDiskWhoseReplacementThenVotes() {
        cluster.commit(queued(1));
        cluster.wipe(0);
        assertThatThrownBy(() -> cluster.takeOver(0)).hasMessageContaining("2 of the other 2 already belong");

        assertThat(jobIds(cluster.takeOver(1))).containsExactly(1L);
        cluster.tend();
        cluster.stop(1);

        assertThat(jobIds(cluster.takeOver(0))).containsExactly(1L);
    }

    @Test
    void blankDiskNeitherLeadsNorVotesUntilANewEpochWithoutIt() {
        cluster.commit(queued(1));
        cluster.wipe(2);
        cluster.delivered.clear();
        assertThatThrownBy(() -> cluster.takeOver(2)).hasMessageContainingAll("UNAVAILABLE", "is blank");
        assertThat(cluster.delivered).extracting(Call::to).containsExactly(2);

        for (int second = 0; second < 3; second++) {
            cluster.proposer(0).tend();
            cluster.deliverAll();
        }
        assertThat(cluster.proposer(0).wantsNewEpoch()).isTrue();
        cluster.stop(1);
        assertThatThrownBy(() -> cluster.takeOver(0)).hasMessageContaining("1 cannot vote yet and 1 did not answer");

        cluster.start(1);
        cluster.takeOver(0);
        cluster.tend();
        assertThat(cluster.state(2).getRole()).isEqualTo(Role.VOTER);
        assertThat(cluster.rows(2)).isEqualTo(cluster.rows(0));
    }

    @Test
    void commitCostsEachDiskOneSyncSideBySideAndIsReadableOnTheLeader() {
        cluster.delivered.clear();

        CompletableFuture<Void> commit =
                cluster.propose(queued(1).addTokens(TokenRecord.newBuilder().setId("t")));

        assertThat(cluster.waiting).extracting(Call::to).containsExactly(0, 1, 2);
        try (History history = new History(cluster.file(0))) {
            while (!commit.isDone()) {
                assertThat(cluster.deliverOne()).isTrue();
            }
            assertThat(history.token("t")).isPresent();
        }
        cluster.await(commit);
        assertThat(cluster.delivered)
                .filteredOn(call -> Disk.needsSync(call.request()))
                .extracting(Call::to)
                .containsExactly(0, 1, 2);
    }

    @Test
    void commitWaitsForTheLeadersOwnDisk() {
        cluster.hold(call -> call.to() == 0);
        CompletableFuture<Void> commit = cluster.propose(queued(1));
        cluster.deliverAll();
        assertThat(commit).isNotDone();

        cluster.release();
        cluster.await(commit);
    }

    @Test
    void batchThatARivalTookOverBeforeItBecameRowsIsNotAcknowledged() {
        cluster.hold(call -> call.request().hasSettle());
        CompletableFuture<Void> commit = cluster.propose(queued(1));
        cluster.deliverAll();
        CompletionStage<Batch> rival = cluster.proposer(1).takeOver();
        cluster.deliverAll();

        cluster.release();

        assertThatThrownBy(() -> cluster.await(commit)).hasMessageContaining("another leader");
        assertThat(jobIds(cluster.await(rival))).containsExactly(1L);
    }

    @Test
    void frozenMasterDelaysNothingAndIsSentABoundedNumberOfRequests() {
        cluster.hold(call -> call.to() == 2);

        for (int id = 1; id <= 40; id++) {
            cluster.commit(queued(id));
            cluster.proposer(0).tend();
            cluster.await(cluster.proposer(0).confirm());
            if (id % 2 == 0) {
                cluster.takeOver(0);
            }
        }

        assertThat(cluster.waiting).hasSizeLessThanOrEqualTo(Masters.MAX_OUTSTANDING);
        cluster.loseHeld();
        cluster.tend();
        assertThat(cluster.rows(2)).isEqualTo(cluster.rows(0));
    }

    @Test
    void manyConfirmationsAtOnceAllSucceedBesideACommitAndWriteNothing() {
        long applied = cluster.state(0).getAppliedBatch();
        CompletableFuture<Void> commit = cluster.propose(queued(1));
        List<CompletableFuture<Void>> confirmations = Stream.generate(
                        () -> cluster.propose(Changes.newBuilder().addNodeViews(Node.getDefaultInstance())))
                .limit(200)
                .toList();

        cluster.await(commit);

        assertThat(confirmations)
                .allSatisfy(confirmation -> assertThat(confirmation).isCompleted());
        assertThat(cluster.state(0).getAppliedBatch()).isEqualTo(applied + 1);
    }

    @Test
    void commitsThatOverlapTakeTurns() {
        CompletableFuture<Void> first = cluster.propose(queued(1));
        cluster.commit(Changes.newBuilder().addPurgedJobs(1).addJobs(job(2, QUEUED)));

        assertThat(first).isCompleted();
        assertThat(jobIds(cluster.takeOver(1))).containsExactly(2L);
    }

    @Test
    void minorityRefusesWithTheNumbersAndItsEpochStaysDead() {
        cluster.stop(1, 2);
        assertThatThrownBy(() -> cluster.commit(queued(1)))
                .isInstanceOf(BerthException.class)
                .hasMessageContaining("UNAVAILABLE: 2 of the 3 masters' disks must agree, but 2 did not answer");
        long promised = cluster.state(0).getPromisedEpoch();

        cluster.start(1);
        assertThatThrownBy(() -> cluster.commit(queued(2))).hasMessageContaining("UNAVAILABLE");
        cluster.stop(1);
        assertThatThrownBy(() -> cluster.takeOver(0)).hasMessageContaining("2 did not answer");

        assertThat(cluster.state(0).getPromisedEpoch()).isEqualTo(promised);
    }

    @Test
    void deposedLeaderIsNotConfirmedEvenByItsOwnDisk() {
        cluster.hold(call -> call.from() == 1 && call.to() == 0);
        cluster.takeOver(1);

        assertThatThrownBy(() -> cluster.await(cluster.proposer(0).confirm()))
                .hasMessageContaining("2 had promised to follow another leader");
        assertThat(cluster.proposer(0).wantsNewEpoch())
                .as("the failed confirmation ended the epoch")
                .isTrue();
    }

    @Test
    void diskThatPromisedAFailedRivalIsWonBackByANewEpoch() {
        cluster.hold(
                call -> call.from() == 2 && call.to() != 2 && call.request().hasClaim());
        CompletionStage<Batch> rival = cluster.proposer(2).takeOver();
        cluster.deliverAll();
        cluster.loseHeld();
        assertThat(rival).isCompletedExceptionally();

        cluster.commit(queued(1));
        cluster.tend();

        cluster.stop(1);
        cluster.commit(queued(2));
    }

    @Test
    void masterThatWasAwayIsAskedAgainAsSoonAsItIsNeeded() {
        cluster.stop(2);
        cluster.commit(queued(1));
        cluster.delivered.clear();
        cluster.commit(queued(2));
        assertThat(cluster.delivered).extracting(Call::to).doesNotContain(2);

        cluster.start(2);
        cluster.stop(1);
        cluster.commit(queued(3));

        cluster.stop(0);
        cluster.start(1);
        assertThat(jobIds(cluster.takeOver(1))).containsExactly(1L, 2L, 3L);
    }

    @Test
    void fullDisksAreNamedAsTheCause() {
        CompletableFuture<Void> commit = cluster.propose(queued(1));
        refuseAsFull(1, 2);
        assertThatThrownBy(() -> cluster.await(commit)).hasMessageContainingAll("DISK_FULL", "2 had no space left");

        cluster.takeOver(0);
        CompletableFuture<Void> next = cluster.propose(queued(2));
        refuseAsFull(0);
        assertThatThrownBy(() -> cluster.await(next)).hasMessage("DISK_FULL: disk 0 is full.");
    }

    @Test
    void catchingUpCoversEveryTableAndDeletionAndThenTheTombstonesGo() {
        cluster.commit(everythingOf(1, "old"));
        cluster.tend();
        cluster.stop(2);
        cluster.commit(everythingOf(2, "new"));
        cluster.commit(
                Changes.newBuilder().addPurgedJobs(1).addRemovedNodes("old").addRemovedSchedules("old"));
        cluster.takeOver(1);
        cluster.tend();
        assertThat(cluster.count(1, "tombstones")).isEqualTo(4);
        assertThat(Schema.TABLES)
                .allSatisfy(table -> assertThat(cluster.count(1, table.name()))
                        .as(table.name())
                        .isPositive());

        cluster.start(2);
        cluster.tend();

        assertThat(cluster.rows(2)).isEqualTo(cluster.rows(1));
        assertThat(List.of(0, 1, 2))
                .allSatisfy(master ->
                        assertThat(cluster.count(master, "tombstones")).isZero());
    }

    @Test
    void largestCommandListIsCopiedInAPageThatEndsWithIt() {
        cluster.stop(2);
        ByteString lines = ByteString.copyFromUtf8("1234567\n".repeat(Limits.COMMAND_LIST_BYTES / 8));
        cluster.commit(
                queued(1).addCommandLists(CommandList.newBuilder().setJob(1).setLines(lines)));
        cluster.commit(queued(2));
        cluster.stop(0);
        cluster.start(2);

        Batch live = cluster.takeOver(2);

        assertThat(lines.equals(live.getChanges().getCommandLists(0).getLines()))
                .isTrue();
    }

    @Test
    void copyCutShortByACrashLeavesTheDiskAsItWas() {
        cluster.commit(queued(1));
        cluster.tend();
        List<String> before = cluster.rows(2);
        cluster.stop(2);
        cluster.commit(manyJobs(10_000).addPurgedJobs(1));
        cluster.takeOver(0);
        cluster.start(2);
        cluster.hold(call -> call.request().getWriteRows().getPage().getLast());
        cluster.tend();
        assertThat(cluster.count(2, "staged")).isPositive();

        cluster.stop(2);
        cluster.loseHeld();
        cluster.start(2);

        assertThat(cluster.rows(2)).isEqualTo(before);
        cluster.stop(0);
        assertThat(jobIds(cluster.takeOver(2))).hasSize(10_000).doesNotContain(1L);
    }

    @Test
    void slowDiskRejoinsWhileCommitsNeverPause() {
        cluster.stop(2);
        cluster.commit(manyJobs(10_000));
        cluster.takeOver(0);
        cluster.start(2);
        cluster.proposer(0).tend();

        // The slow disk answers one request for every three commits.
        for (int round = 0; round < 10; round++) {
            cluster.hold(call -> call.to() == 2);
            for (int commit = 0; commit < 3; commit++) {
                cluster.commit(queued(20_000 + 3 * round + commit));
            }
            cluster.release();
            cluster.deliverOne();
        }

        assertThat(cluster.state(0).getAppliedBatch() - cluster.state(2).getAppliedBatch())
                .isLessThanOrEqualTo(4);
    }

    @Test
    void diskOlderThanTheOldestTombstoneIsReplacedWhole() throws Exception {
        cluster.commit(everythingOf(1, "old"));
        cluster.tend();
        cluster.stop(2);
        byte[] backup = Files.readAllBytes(cluster.path(2));
        cluster.start(2);
        cluster.commit(everythingOf(2, "new").addPurgedJobs(1));
        cluster.tend();
        cluster.stop(2);
        Files.write(cluster.path(2), backup);
        cluster.start(2);

        cluster.tend();

        assertThat(cluster.rows(2)).isEqualTo(cluster.rows(0));
    }

    private void refuseAsFull(Integer... masters) {
        for (Call call : List.copyOf(cluster.waiting)) {
            if (List.of(masters).contains(call.to())) {
                cluster.waiting.remove(call);
                call.reply()
                        .completeExceptionally(
                                new BerthException(ErrorCode.DISK_FULL, "disk " + call.to() + " is full."));
            }
        }
    }

    private static Changes.Builder manyJobs(int count) {
        Changes.Builder changes = Changes.newBuilder();
        for (int id = 2; id < 2 + count; id++) {
            changes.addJobs(job(id, QUEUED));
        }
        return changes;
    }

    private static Changes.Builder everythingOf(long id, String name) {
        return Changes.newBuilder()
                .setNextJobId(id + 1)
                .addEnvironments(environment(name))
                .addJobs(using(environment(name), job(id, FAILED)))
                .addTasks(task(id, FAILED))
                .addCommandLists(CommandList.newBuilder().setJob(id))
                .addUsages(UsageRecord.newBuilder().setUser(name))
                .addNodes(NodeRecord.newBuilder().setName(name))
                .addSchedules(schedule(name))
                .addTokens(TokenRecord.newBuilder().setId(name));
    }
}
