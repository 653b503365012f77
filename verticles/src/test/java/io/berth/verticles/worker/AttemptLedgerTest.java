package io.berth.verticles.worker;

import static io.berth.verticles.worker.Fixtures.share;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AttemptLedgerTest {
    private static final GpuDevice CARD = Fixtures.GPUS.get(0);

    private final AttemptLedger ledger = new AttemptLedger();

    @Test
    void fourQuartersFillACardHoweverOftenEachIsRecorded() {
        GpuShare quarter = share(0, 250_000);
        for (int job = 1; job <= 4; job++) {
            assertThat(ledger.hasRoom(CARD, quarter)).isTrue();
            ledger.record(running(job, quarter));
            ledger.record(running(job, quarter));
        }
        assertThat(ledger.hasRoom(CARD, share(0, 1))).isFalse();

        ledger.record(ended(running(1, quarter)));
        ledger.record(ended(running(1, quarter)));

        assertThat(ledger.hasRoom(CARD, quarter)).isTrue();
        assertThat(ledger.hasRoom(CARD, share(0, 250_001))).isFalse();
    }

    @Test
    void memoryIsCountedToTheMebibyteWhateverTheFractionsSay() {
        ledger.record(running(1, memory(16_384)));

        assertThat(ledger.hasRoom(CARD, memory(8192))).isTrue();
        assertThat(ledger.hasRoom(CARD, memory(8193))).isFalse();

        ledger.replaceAll(List.of());
        assertThat(ledger.hasRoom(CARD, memory(24_576))).isTrue();
    }

    @Test
    void acknowledgingAnOlderStatusKeepsTheNewerOneUnreported() {
        AttemptStatus started = running(1, memory(1));
        ledger.record(started);
        ledger.record(ended(started));

        assertThat(ledger.acknowledge(started)).isFalse();
        assertThat(ledger.unreported()).containsExactly(ended(started));
        assertThat(ledger.acknowledge(ended(started))).isTrue();
        assertThat(ledger.all()).isEmpty();
    }

    @Test
    void onlyTheLatestEndsAreRemembered() {
        for (int job = 1; job <= 10_001; job++) {
            AttemptStatus status = ended(running(job, memory(1)));
            ledger.record(status);
            ledger.acknowledge(status);
        }

        assertThat(ledger.knows(Ids.attempt(1, 0, 1))).isFalse();
        assertThat(ledger.hasEnded(Ids.attempt(2, 0, 1))).isTrue();
    }

    private static GpuShare memory(int mebibytes) {
        return share(0, 1).toBuilder().setMemoryMb(mebibytes).build();
    }

    private static AttemptStatus running(long job, GpuShare share) {
        return AttemptStatus.newBuilder()
                .setId(Ids.attempt(job, 0, 1))
                .setGrant(Grant.newBuilder().addGpus(share))
                .setPid(4242)
                .build();
    }

    private static AttemptStatus ended(AttemptStatus status) {
        return status.toBuilder().setExit(Exit.getDefaultInstance()).build();
    }
}
