package io.berth.service.jobs;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.Ids;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.Exit;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.ClaimHereRequest;
import io.berth.api.v1.ClaimHereResponse;
import io.berth.api.v1.FinishHereRequest;
import io.berth.api.v1.JobState;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.HereAddresses;
import io.berth.service.calls.Caller;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HereMethodsTest {
    private static final Caller OWNER = new Caller("ada", false, Caller.Proof.USER_TOKEN);

    private final Vertx vertx = Vertx.vertx();
    private final Bus bus = new Bus(vertx);
    private final StoredJob.Builder stored = StoredJob.newBuilder()
            .addTasks(TaskRecord.newBuilder()
                    .addAttempts(AttemptRecord.newBuilder().setNumber(1).setNodeId("n1")));
    private final HereMethods methods = new HereMethods(bus, id -> Future.succeededFuture(stored.build()));
    private final List<Exit> reported = new CopyOnWriteArrayList<>();

    @BeforeEach
    void runJobOnAWorker() {
        stored.getJobBuilder()
                .setId(42)
                .setOwner("ada")
                .setState(JobState.RUNNING)
                .getSpecBuilder()
                .setHerePid(77);
        bus.serve(
                        HereAddresses.claim("n1"),
                        claim -> Future.succeededFuture(ClaimHereResponse.newBuilder()
                                .addArgv(copyFromUtf8(Ids.format(claim.getId())))
                                .build()))
                .await();
        bus.serve(HereAddresses.finish("n1"), finish -> {
                    reported.add(finish.getExit());
                    return Future.succeededFuture(Addresses.NOTHING);
                })
                .await();
    }

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @Test
    void claimAndReportReachTheWorkerOfTheRunningAttempt() {
        assertThat(claim(OWNER).getArgvList()).containsExactly(copyFromUtf8("42.0.1"));
        finish(FinishHereRequest.newBuilder().setExitCode(0));
        finish(FinishHereRequest.newBuilder().setSignal(9));
        finish(FinishHereRequest.newBuilder().setStartFailure("no\nprogram"));

        assertThat(reported)
                .containsExactly(
                        Exit.newBuilder().setKind(Exit.Kind.EXITED).build(),
                        Exit.newBuilder()
                                .setKind(Exit.Kind.SIGNALLED)
                                .setSignal(9)
                                .build(),
                        Exit.newBuilder()
                                .setKind(Exit.Kind.START_FAILED)
                                .setDetail("no program")
                                .build());
    }

    @Test
    void onceTheJobHasEndedAReportIsHarmlessAndAClaimIsRefused() {
        stored.getJobBuilder().setState(JobState.CANCELLED).setReason("cancelled by ada");
        stored.getTasksBuilder(0).getAttemptsBuilder(0).setExit(Exit.getDefaultInstance());

        finish(FinishHereRequest.newBuilder().setExitCode(3));

        assertThat(reported).isEmpty();
        assertThatThrownBy(() -> claim(OWNER))
                .hasMessageStartingWith("WRONG_STATE: job 42 has ended (cancelled by ada)");
    }

    @Test
    void onlyTheOwnerOfAStartedHereJobMayClaimIt() {
        assertThatThrownBy(() -> claim(new Caller("bob", false, Caller.Proof.USER_TOKEN)))
                .hasMessageStartingWith("FORBIDDEN: ");
        stored.clearTasks().getJobBuilder().setState(JobState.QUEUED);
        assertThatThrownBy(() -> claim(OWNER)).hasMessageContaining("has not started");
        stored.getJobBuilder().clearSpec();
        assertThatThrownBy(() -> claim(OWNER)).hasMessageContaining("is run by its node");
    }

    @Test
    void aReportMustGiveOnePossibleEnd() {
        for (FinishHereRequest.Builder report : List.of(
                FinishHereRequest.newBuilder(),
                FinishHereRequest.newBuilder().setExitCode(0).setSignal(9),
                FinishHereRequest.newBuilder().setExitCode(256),
                FinishHereRequest.newBuilder().setSignal(0))) {
            assertThatThrownBy(() -> finish(report)).hasMessageStartingWith("BAD_REQUEST: ");
        }
        assertThat(reported).isEmpty();
    }

    private ClaimHereResponse claim(Caller caller) {
        return methods.claim(caller, ClaimHereRequest.newBuilder().setId("42").build())
                .await();
    }

    private void finish(FinishHereRequest.Builder report) {
        methods.finish(OWNER, report.setId("42").build()).await();
    }
}
