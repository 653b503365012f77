package io.berth.verticles.worker;

import static io.berth.verticles.worker.Fixtures.launch;
import static io.berth.verticles.worker.Fixtures.share;
import static io.berth.verticles.worker.Fixtures.whole;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Exits;
import io.berth.api.bus.ChangeWalltime;
import io.berth.api.bus.Launch;
import io.berth.api.bus.ReportAccepted;
import io.berth.api.bus.StopAttempt;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuSample;
import io.berth.api.records.NodeSample;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Enforcement;
import io.berth.hardware.Machine;
import io.berth.runner.wire.ProcessSpec;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WorkerTest {
    private static final Launch FIRST = launch(1, whole(0));

    private final FakeLink link = new FakeLink();
    private final FakeSupervisor supervisor = new FakeSupervisor();
    private Optional<String> diskShortage = Optional.empty();
    private final Outsiders outsiders = new Outsiders(2048, new LocalOrigins(), System::nanoTime);
    private final List<Runnable> timers = new ArrayList<>();
    private final Worker worker = new Worker(
            link,
            supervisor,
            Fixtures.SPECS,
            () -> diskShortage,
            outsiders,
            new Gathering(timers::add),
            Clock.systemUTC());

    @BeforeEach
    void register() {
        worker.onSample(Fixtures.MACHINE);
        worker.onHeartbeat();
        assertThat(link.isQuiet())
                .as("it cannot register without the supervisor")
                .isTrue();
        worker.onConnected(List.of());
        assertThat(link.accept().getComplete()).isTrue();
        assertThat(worker.registered().succeeded()).isTrue();
    }

    @AfterEach
    void everyCallIsAccountedFor() {
        expectCalls();
    }

    @Test
    void theOffersEditionChangesOnlyWithTheOffer() {
        worker.onHeartbeat();
        long edition = link.accept().getNodeEdition();
        worker.onHeartbeat();
        assertThat(link.accept().getNodeEdition()).isPositive().isEqualTo(edition);

        worker.onEnforcement(Enforcement.newBuilder().setCpu("weight").build());

        assertThat(link.accept().getNodeEdition()).isGreaterThan(edition);
    }

    @Test
    void aRepeatedLaunchStartsNothingEvenOnceTheAttemptIsForgotten() {
        order(FIRST, FIRST);
        worker.onStatus(ended(FIRST));
        order(FIRST);
        link.accept();
        order(FIRST);

        expectCalls("launch 1", "forget 1");
    }

    @Test
    void resultsOfShortAttemptsShareAReportButNoneWaitsForALongOne() {
        Launch[] launches =
                IntStream.rangeClosed(1, 6).mapToObj(Fixtures::launch).toArray(Launch[]::new);
        order(launches);
        worker.onStatus(ended(launches[0]));
        worker.onStatus(ended(launches[1]));
        assertThat(link.isQuiet()).isTrue();
        worker.onStatus(ended(launches[2]));
        assertThat(link.accept().getAttemptsCount()).isEqualTo(3);

        worker.onStatus(ended(launches[3]));
        assertThat(link.isQuiet()).isTrue();
        timers.forEach(Runnable::run);

        assertThat(link.accept().getAttemptsList()).containsExactly(ended(launches[3]));
        expectCalls(
                "launch 1",
                "launch 2",
                "launch 3",
                "launch 4",
                "launch 5",
                "launch 6",
                "forget 1",
                "forget 2",
                "forget 3",
                "forget 4");
    }

    @Test
    void anOlderLeaderIsIgnored() {
        worker.onOrders(WorkerOrders.newBuilder().setEpoch(2).build());
        worker.onOrders(orders().addLaunches(FIRST).addStops(stop(FIRST)).build());

        assertThat(worker.running()).isEmpty();
    }

    @Test
    void aNewLeaderFencesTheOldOneEvenWhileTheSupervisorIsAway() {
        worker.onDisconnected("it was killed");
        link.accept();
        worker.onOrders(WorkerOrders.newBuilder().setEpoch(2).build());
        worker.onConnected(List.of());

        order(FIRST);

        assertThat(worker.running()).isEmpty();
    }

    @Test
    void aResultIsKeptUntilItIsAcknowledged() {
        order(FIRST);
        worker.onStatus(started(FIRST));
        worker.onStatus(ended(FIRST));

        assertThat(link.accept().getAttemptsList()).containsExactly(started(FIRST));
        assertThat(link.lose().getAttemptsList()).containsExactly(ended(FIRST));
        expectCalls("launch 1");
        assertThat(link.isQuiet()).as("it waits for the heartbeat").isTrue();

        worker.onHeartbeat();
        assertThat(link.accept())
                .returns(true, WorkerReport::getComplete)
                .returns(List.of(ended(FIRST)), WorkerReport::getAttemptsList);
        expectCalls("forget 1");
        worker.onHeartbeat();
        assertThat(link.accept().getAttemptsList()).isEmpty();
    }

    @Test
    void aLeaderThatDoesNotKnowTheWorkerAcknowledgesNothing() {
        worker.onStatus(ended(FIRST));
        link.answer(Future.succeededFuture(
                ReportAccepted.newBuilder().setEpoch(2).setRegisterAgain(true).build()));
        expectCalls();
        assertThat(link.answer(acceptedIn(2)).getComplete()).isTrue();
        expectCalls("forget 1");
    }

    @Test
    void anOlderLeadersAcknowledgementCountsForNothing() {
        worker.onStatus(ended(FIRST));
        worker.onOrders(WorkerOrders.newBuilder().setEpoch(2).build());

        link.answer(acceptedIn(1));
        link.answer(acceptedIn(1));
        expectCalls();
        assertThat(link.isQuiet()).as("it does not spin").isTrue();

        worker.onHeartbeat();
        assertThat(link.answer(acceptedIn(2)).getAttemptsList()).containsExactly(ended(FIRST));
        expectCalls("forget 1");
    }

    @Test
    void aReportStuckOnADeadLeaderDoesNotHoldUpTheOneToTheNew() {
        worker.onStatus(ended(FIRST));
        Promise<ReportAccepted> stuck = link.stall();

        worker.onReset();
        stuck.handle(acceptedIn(1));
        expectCalls();

        assertThat(link.answer(acceptedIn(2)).getComplete()).isTrue();
        expectCalls("forget 1");
    }

    @Test
    void aReportThatIsNeverAnsweredIsGivenUpAfterFourHeartbeats() {
        worker.onHeartbeat();
        link.stall();

        IntStream.range(0, 3).forEach(beat -> worker.onHeartbeat());
        assertThat(link.isQuiet()).isTrue();
        worker.onHeartbeat();

        assertThat(link.accept().getComplete()).isTrue();
    }

    @Test
    void ordersAreAcknowledgedAndAGapMakesItRegisterAgain() {
        order(FIRST);
        worker.onHeartbeat();
        assertThat(link.accept().getObeyedOrders()).isEqualTo(1);

        WorkerOrders late = orders().addLaunches(launch(2)).build();
        order(launch(3));
        assertThat(link.accept().getComplete()).isTrue();
        order();
        worker.onOrders(late);

        expectCalls("launch 1");
    }

    @Test
    void aLaunchFromBeforeTheWorkersRestartStartsNothing() {
        WorkerOrders late = orders().addLaunches(FIRST).build();
        Worker restarted = new Worker(
                link,
                supervisor,
                Fixtures.SPECS,
                Optional::empty,
                outsiders,
                new Gathering(timers::add),
                Clock.systemUTC());
        restarted.onSample(Fixtures.MACHINE);
        restarted.onConnected(List.of());

        restarted.onOrders(late);

        assertThat(restarted.running()).isEmpty();
    }

    @Test
    void aNameThatIsTakenIsItsProblemUntilItIsLetIn() {
        worker.onHeartbeat();
        link.answer(Future.failedFuture(new BerthException(ErrorCode.NAME_TAKEN, "n1 is taken")));
        worker.onHeartbeat();
        assertThat(worker.problem()).isEqualTo("n1 is taken");

        assertThat(link.accept().getProblem()).isEmpty();
        assertThat(worker.problem()).isEmpty();
    }

    @Test
    void notSuitingOneJobIsNoProblemOfTheNodes() {
        worker.onStatus(AttemptStatus.newBuilder()
                .setId(FIRST.getId())
                .setExit(Exits.lacksDirectory("no /home"))
                .build());

        assertThat(link.accept().getProblem()).isEmpty();
        expectCalls("forget 1");
    }

    @Test
    void aSubmitTimeIsTranslatedFromTheLeadersClock() {
        long before = System.currentTimeMillis();
        long leadersTime = before - 3_600_000;
        Launch.Builder here = launch(1).toBuilder().setSubmitTime(leadersTime - 500);
        here.getSpecBuilder().setHerePid(77);

        worker.onOrders(orders().setSentTime(leadersTime).addLaunches(here).build());

        assertThat(supervisor.launched.get(0).getHere().getSubmitTime())
                .isBetween(before - 500, System.currentTimeMillis() - 500);
        expectCalls("launch 1");
    }

    @Test
    void twoGangsWhosePortIsTakenGetTwoOtherFreeOnes() throws IOException {
        try (ServerSocket outsider = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            // The searches of these two jobs begin at the same port.
            for (long job : List.of(1L, 1001L)) {
                Launch.Builder first = Fixtures.rank(job, 0, 0).toBuilder();
                first.getSpecBuilder().setMasterPort(outsider.getLocalPort());
                order(first.build());
            }

            assertThat(supervisor.launched)
                    .map(process -> process.getGrant().getRendezvousPort())
                    .doesNotHaveDuplicates()
                    .doesNotContain(0, outsider.getLocalPort());
        }
        for (ProcessSpec process : supervisor.launched) {
            assertThat(Fixtures.variablesOf(process))
                    .contains("MASTER_PORT=" + process.getGrant().getRendezvousPort());
        }
        expectCalls("launch 1", "launch 1001");
    }

    @Test
    void aGpuIsRefusedUntilItsHolderHasEnded() {
        order(FIRST, launch(2, whole(1), share(0, 1)));
        assertThat(refusal()).isEqualTo("GPU 0 is still in use");

        worker.onStatus(ended(FIRST));
        order(launch(3, whole(0), whole(1)));

        expectCalls("launch 1", "forget 2", "launch 3");
    }

    @Test
    void aCardThatIsWithheldIsReportedAtOnceAndRefused() {
        sample(GpuSample.newBuilder().setGpuId("card-0").setFault("asks for a reset"));
        assertThat(link.accept().getSample().getGpus(0).getFault()).isNotEmpty();
        order(FIRST);
        assertThat(refusal()).isEqualTo("GPU 0 asks for a reset");
        expectCalls("forget 1");
    }

    @Test
    void aResultCarriesTheMeanUseOfItsCards() {
        order(FIRST);
        for (int percent : List.of(20, 90)) {
            sample(GpuSample.newBuilder().setGpuId("card-0").setUtilizationPercent(percent));
        }
        sample(GpuSample.newBuilder().setGpuId("card-1").setUtilizationPercent(100));
        worker.onStatus(ended(FIRST));
        assertThat(link.accept().getAttempts(0).getExit().getUsed().getMeanGpuPercent())
                .isEqualTo(55);
        expectCalls("launch 1", "forget 1");
    }

    @Test
    void aGpuThatIsGoneIsRefused() {
        order(launch(1, whole(7)));

        assertThat(refusal()).isEqualTo("GPU 7 is no longer there");
        expectCalls("forget 1");
    }

    @Test
    void aFullDiskRefusesLaunchesUntilAHeartbeatFindsRoom() {
        diskShortage = Optional.of("the disk is full");
        order(FIRST);
        assertThat(refusal()).isEqualTo("the disk is full");
        assertThat(worker.problem()).isEqualTo("the disk is full");

        diskShortage = Optional.empty();
        worker.onHeartbeat();

        assertThat(link.accept().getProblem()).isEmpty();
        expectCalls("forget 1");
    }

    @Test
    void afterAReconnectionTheSupervisorsWordCountsAndALostLaunchCanBeRepeated() {
        Launch lost = launch(2, whole(1));
        order(FIRST, lost);
        worker.onDisconnected("it was killed");
        assertThat(link.accept().getProblem()).contains("it was killed");
        order(launch(3));
        expectCalls("launch 1", "launch 2");

        worker.onConnected(List.of(started(FIRST)));
        assertThat(link.accept())
                .returns(true, WorkerReport::getComplete)
                .returns("", WorkerReport::getProblem)
                .returns(List.of(started(FIRST)), WorkerReport::getAttemptsList);
        order(FIRST, lost, launch(4, whole(0)));

        assertThat(refusal()).isEqualTo("GPU 0 is still in use");
        expectCalls("launch 2", "forget 4");
    }

    @Test
    void walltimesAndStopsFollowTheLaunchesOfTheSameOrders() {
        worker.onOrders(orders().addLaunches(FIRST)
                .addWalltimes(ChangeWalltime.newBuilder().setId(FIRST.getId()).setWalltimeMs(5000))
                .addStops(stop(FIRST))
                .addStops(stop(launch(2)))
                .build());

        expectCalls("launch 1", "walltime 1 5000", "stop 1 STOP_CANCELLED", "stop 2 STOP_CANCELLED");
    }

    @Test
    void aLateStopDoesNotGiveAnAttemptASecondResult() {
        worker.onStatus(ended(FIRST));
        link.accept();

        worker.onOrders(orders().addStops(stop(FIRST)).build());

        expectCalls("forget 1");
    }

    @Test
    void aDrainIsOverWhenTheLeaderKnowsThatNothingRuns() {
        order(FIRST);
        Future<Void> drained = worker.drain();
        assertThat(link.accept().getDraining()).isTrue();
        worker.onStatus(ended(FIRST));
        assertThat(drained.isComplete()).isFalse();

        link.accept();

        assertThat(drained.succeeded()).isTrue();
        expectCalls("launch 1", "forget 1");
    }

    @Test
    void anIdleWorkerWithNoLeaderNeedNotWaitOutItsDrain() {
        Future<Void> drained = worker.drain();

        link.lose();

        assertThat(drained.succeeded()).isTrue();
    }

    @Test
    void killingAllCoversALaunchOnItsWayAndASupervisorThatWasAway() {
        worker.onDisconnected("it was killed");
        link.accept();
        worker.killAll();
        worker.onConnected(List.of(started(FIRST)));
        link.accept();

        order(launch(2));

        assertThat(refusal()).isEqualTo("the node is stopping");
        expectCalls("stop 1 STOP_SHUTDOWN", "forget 2");
    }

    private void order(Launch... launches) {
        worker.onOrders(orders().addAllLaunches(List.of(launches)).build());
    }

    private static Future<ReportAccepted> acceptedIn(long epoch) {
        return Future.succeededFuture(
                ReportAccepted.newBuilder().setEpoch(epoch).build());
    }

    private String refusal() {
        Exit exit = link.accept().getAttempts(0).getExit();
        assertThat(exit.getKind()).isEqualTo(Exit.Kind.NOT_STARTED);
        return exit.getDetail();
    }

    private void expectCalls(String... calls) {
        assertThat(supervisor.takeCalls()).containsExactly(calls);
    }

    private WorkerOrders.Builder orders() {
        return link.orders();
    }

    private static StopAttempt stop(Launch launch) {
        return StopAttempt.newBuilder()
                .setId(launch.getId())
                .setCause(StopCause.STOP_CANCELLED)
                .build();
    }

    private static AttemptStatus started(Launch launch) {
        return AttemptStatus.newBuilder()
                .setId(launch.getId())
                .setGrant(launch.getGrant())
                .setPid(4242)
                .build();
    }

    private static AttemptStatus ended(Launch launch) {
        return started(launch).toBuilder()
                .setExit(Exit.newBuilder().setKind(Exit.Kind.EXITED))
                .build();
    }

    private void sample(GpuSample.Builder gpu) {
        worker.onSample(new Machine.Snapshot(
                Fixtures.MACHINE.node(), NodeSample.newBuilder().addGpus(gpu).build(), Fixtures.GPUS));
    }
}
