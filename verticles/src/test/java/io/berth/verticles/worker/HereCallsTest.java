package io.berth.verticles.worker;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.Ids;
import io.berth.api.bus.ClaimAttempt;
import io.berth.api.bus.FinishAttempt;
import io.berth.api.records.AttemptId;
import io.berth.runner.wire.HereAnswer;
import io.vertx.core.Vertx;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class HereCallsTest {
    private static final AttemptId ID = Ids.attempt(42, 0, 1);
    private static final ClaimAttempt CLAIM =
            ClaimAttempt.newBuilder().setId(ID).build();

    private final Vertx vertx = Vertx.vertx();
    private final FakeSupervisor supervisor = new FakeSupervisor();
    private final HereCalls calls = new HereCalls(vertx, supervisor);

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @Test
    void aClaimThatOvertakesItsLaunchWaitsForIt() {
        supervisor.answers.add(HereAnswer.newBuilder().setNotYet(true).build());
        supervisor.answers.add(
                HereAnswer.newBuilder().addArgv(copyFromUtf8("train")).build());

        assertThat(calls.claim(CLAIM).await().getArgvList()).containsExactly(copyFromUtf8("train"));
    }

    @Test
    void aRefusalIsFinal() {
        supervisor.answers.add(
                HereAnswer.newBuilder().setRefusal("is being stopped").build());

        assertThatThrownBy(() -> calls.claim(CLAIM).await()).hasMessage("WRONG_STATE: job 42 is being stopped.");
    }

    @Test
    void aReportThatTheSupervisorHasNotTakenIsToBeRepeated() {
        FinishAttempt finish = FinishAttempt.newBuilder().setId(ID).build();

        assertThatThrownBy(() -> calls.finish(finish).await()).hasMessageStartingWith("UNAVAILABLE: ");
    }
}
