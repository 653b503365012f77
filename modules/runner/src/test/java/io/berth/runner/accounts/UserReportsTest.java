package io.berth.runner.accounts;

import static io.berth.runner.accounts.SharedServer.GRANT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.berth.api.Ids;
import io.berth.api.Limits;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.Grant;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Consumption;
import io.berth.runner.wire.AttemptState;
import org.junit.jupiter.api.Test;

class UserReportsTest {
    private static final long NOW = 1_000_000;
    private static final long ELAPSED = 5000;
    private static final AttemptStatus LAUNCHED = AttemptStatus.newBuilder()
            .setId(Ids.attempt(1, 0, 1))
            .setGrant(GRANT)
            .build();

    @Test
    void resultIsBoundedAndCarriesRootsGrant() {
        AttemptStatus.Builder reported = AttemptStatus.newBuilder()
                .setGrant(Grant.newBuilder().setExclusive(true))
                .setPid(-1)
                .setNote("\u001b[2J" + "x".repeat(100_000))
                .setEndTime(Long.MAX_VALUE)
                .setStdoutTail(ByteString.copyFrom(new byte[1 << 20]))
                .setExit(
                        Exit.newBuilder().setKindValue(77).setStopCauseValue(88).setRunMs(Long.MAX_VALUE))
                .setUnknownFields(UnknownFieldSet.newBuilder()
                        .addField(
                                999,
                                UnknownFieldSet.Field.newBuilder().addVarint(1).build())
                        .build());

        assertThat(believed(reported, LAUNCHED))
                .isEqualTo(LAUNCHED.toBuilder()
                        .setNote(" [2J" + "x".repeat(1993) + "...")
                        .setEndTime(NOW)
                        .setStdoutTail(ByteString.copyFrom(new byte[Limits.KEPT_TAIL_BYTES]))
                        .setExit(Exit.newBuilder().setOwnersDoing(true).setRunMs(ELAPSED))
                        .build());
    }

    @Test
    void userCannotBlameTheNodeOrClaimAFreeRetry() {
        AttemptStatus.Builder notStarted = AttemptStatus.newBuilder()
                .setExit(Exit.newBuilder().setKind(Exit.Kind.NOT_STARTED).setStopCause(StopCause.STOP_SHUTDOWN));

        assertThat(believed(notStarted, LAUNCHED).getExit())
                .returns(true, Exit::getUnsuitable)
                .returns(StopCause.NOT_STOPPED, Exit::getStopCause);
        assertThat(believed(notStarted, LAUNCHED.toBuilder().setPid(7).build())
                        .getExit()
                        .getKind())
                .isEqualTo(Exit.Kind.UNKNOWN);
    }

    @Test
    void consumptionIsBoundedAndOnlyAJobWithALimitCanHavePassedIt() {
        AttemptStatus.Builder reported = AttemptStatus.newBuilder()
                .setExit(Exit.newBuilder()
                        .setKind(Exit.Kind.EXITED)
                        .setStopCause(StopCause.STOP_MEMORY)
                        .setUsed(Consumption.newBuilder()
                                .setCpuSeconds(Double.NaN)
                                .setPeakMemoryMb(70)
                                .setMeanGpuPercent(100)));
        AttemptStatus limited = LAUNCHED.toBuilder()
                .setGrant(Grant.newBuilder().setMemoryMb(64))
                .build();

        assertThat(believed(reported, limited).getExit())
                .returns(StopCause.STOP_MEMORY, Exit::getStopCause)
                .returns(
                        Consumption.newBuilder()
                                .setCpuSeconds(0)
                                .setPeakMemoryMb(70)
                                .build(),
                        Exit::getUsed);
        assertThat(believed(reported, LAUNCHED).getExit().getStopCause()).isEqualTo(StopCause.NOT_STOPPED);
    }

    private static AttemptStatus believed(AttemptStatus.Builder reported, AttemptStatus known) {
        return UserReports.status(
                reported.build(), AttemptState.newBuilder().setStatus(known).build(), ELAPSED, NOW);
    }
}
