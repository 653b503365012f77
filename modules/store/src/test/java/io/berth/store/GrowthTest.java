package io.berth.store;

import static io.berth.store.Records.jobIds;
import static io.berth.store.Records.queued;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BerthException;
import io.berth.api.bus.Batch;
import io.berth.api.bus.DiskState.Role;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrowthTest {
    private LocalCluster cluster;

    @BeforeEach
    void runAlone(@TempDir Path directory) {
        cluster = LocalCluster.running(directory, 1);
        cluster.commit(queued(1));
    }

    @AfterEach
    void close() {
        cluster.close();
    }

    @Test
    void founderWaitsForAMajorityAndTheLastMasterJoinsLater() {
        long epochAlone = cluster.takeOver(0).getEpoch();
        cluster.reconfigure(3);
        cluster.start(0);
        assertThatThrownBy(() -> cluster.takeOver(0))
                .hasMessageContainingAll("UNAVAILABLE", "cluster of 3 masters", "needs 1 more, and 0 answered");

        cluster.start(2);
        assertThat(cluster.takeOver(0).getEpoch()).isGreaterThan(epochAlone);
        cluster.commit(queued(2));
        cluster.start(1);
        cluster.tend();
        cluster.stop(0);

        assertThat(jobIds(cluster.takeOver(1))).containsExactly(1L, 2L);
    }

    @Test
    void founderCanGoBackToBeingAloneUntilItHasNamedTheOthers() {
        cluster.reconfigure(3);
        cluster.start(0, 1);
        cluster.hold(call -> call.request().hasFound());
        assertStalls(cluster.proposer(0).takeOver());
        cluster.reconfigure(1);
        cluster.release();
        cluster.start(0);
        cluster.takeOver(0);
        cluster.commit(queued(2).addPurgedJobs(1));
        cluster.tend();

        cluster.reconfigure(3);
        cluster.start(0, 1);
        cluster.takeOver(0);

        assertThat(jobIds(cluster.takeOver(1))).containsExactly(2L);
    }

    @Test
    void diskLostDuringItsCopyDoesNotHoldUpTheFounding() {
        cluster.reconfigure(3);
        cluster.start(0, 1);
        cluster.hold(call -> call.request().hasWriteRows());
        CompletionStage<Batch> first = cluster.proposer(0).takeOver();
        assertStalls(first);
        cluster.wipe(1);
        cluster.release();
        assertThatThrownBy(() -> cluster.await(first)).hasMessageContaining("0 took a copy");

        assertThat(jobIds(cluster.takeOver(0))).containsExactly(1L);
    }

    @Test
    void anyVoterFinishesAFoundingThatACrashCutShortButAdmitsOnlyTheNamedDisks() {
        cluster.reconfigure(5);
        cluster.start(0, 1, 2, 3);
        cluster.hold(call -> call.request().hasAdmit() && call.to() != 1);
        assertStalls(cluster.proposer(0).takeOver());
        cluster.stop(0);
        cluster.release();
        cluster.start(0);
        cluster.wipe(3);
        cluster.hold(call -> call.request().hasWriteRows());

        assertThat(jobIds(cluster.takeOver(1))).containsExactly(1L);

        assertThat(cluster.state(2).getRole()).isEqualTo(Role.VOTER);
        assertThat(cluster.state(3).getRole()).isEqualTo(Role.BLANK);
    }

    @Test
    void diskThatHasVotedAmongSeveralOpensWithNoOtherCount() {
        cluster.reconfigure(3);
        cluster.start(0, 1);
        cluster.takeOver(0);
        cluster.close();

        assertThatThrownBy(() -> new Disk(cluster.file(0), 1))
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("cluster of 3 masters", "configured with 1", "master_addr");
        assertThatThrownBy(() -> new Disk(cluster.file(1), 5))
                .hasMessageContainingAll("cluster of 3 masters", "configured with 5");
    }

    @Test
    void diskWithJobsOfItsOwnIsNeitherOverwrittenNorCounted() {
        try (Disk stranger = new Disk(cluster.file(2, true), 1)) {
            Proposer alone = Records.soleMaster(stranger);
            long epoch = alone.takeOver().toCompletableFuture().join().getEpoch();
            assertThat(alone.commit(Records.batch(epoch, queued(99)))).isCompleted();
        }
        List<String> strangersRows = cluster.rows(2);
        cluster.reconfigure(3);
        cluster.start(0, 1, 2);
        assertThatThrownBy(() -> cluster.takeOver(0)).hasMessageContainingAll("1 of the other 2", "aside");

        cluster.stop(2);
        cluster.takeOver(0);
        cluster.start(2);
        cluster.tend();
        cluster.stop(1);

        assertThatThrownBy(() -> cluster.commit(queued(2)))
                .isInstanceOf(BerthException.class)
                .hasMessageContaining("1 came from another cluster");
        assertThat(cluster.rows(2)).isEqualTo(strangersRows);
    }

    @Test
    void promiseOfADiskThatWasSinceReplacedWinsNoEpoch() {
        cluster.reconfigure(5);
        cluster.start(0, 1, 2, 3, 4);
        cluster.takeOver(0);
        // A failed attempt puts master 4's next epoch above the one that the others will choose without it.
        cluster.hold(
                call -> call.from() == 4 && call.to() != 4 && call.request().hasClaim());
        assertStalls(cluster.proposer(4).takeOver());
        cluster.loseHeld();
        cluster.hold(call -> call.from() == 4 && call.to() < 3 && call.request().hasClaim());
        CompletionStage<Batch> rival = cluster.proposer(4).takeOver();
        assertStalls(rival);

        cluster.wipe(3);
        cluster.hold(call -> (call.from() == 4) != (call.to() == 4));
        cluster.tend();
        assertThat(cluster.state(3).getRole()).isEqualTo(Role.VOTER);
        cluster.hold(call -> call.from() == 4 || call.to() == 4 || call.to() == 2);
        cluster.commit(queued(2));
        cluster.hold(call -> (call.from() == 4) == (call.to() < 2));

        assertThatThrownBy(() -> cluster.await(rival)).hasMessageContaining("during the takeover");
        cluster.release();
        assertThat(jobIds(cluster.takeOver(4))).containsExactly(1L, 2L);
    }

    private void assertStalls(CompletionStage<Batch> takeover) {
        cluster.deliverAll();
        assertThat(takeover).isNotDone();
    }
}
