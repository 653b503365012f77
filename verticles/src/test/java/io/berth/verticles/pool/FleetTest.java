package io.berth.verticles.pool;

import static io.berth.api.v1.Pilot.Stage.JOINED;
import static io.berth.api.v1.Pilot.Stage.LEAVING;
import static io.berth.api.v1.Pilot.Stage.STARTING;
import static io.berth.api.v1.Pilot.Stage.SUBMITTING;
import static io.berth.api.v1.Pilot.Stage.WAITING;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.bus.PilotKnock;
import io.berth.api.bus.PilotTicket;
import io.berth.api.bus.PoolDemand;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.PilotTerms;
import io.berth.api.records.PoolLedger;
import io.berth.api.v1.Pilot;
import io.berth.api.v1.Pool;
import io.berth.api.v1.PoolState;
import io.berth.batch.BatchState;
import io.berth.batch.PilotLauncher.Handle;
import io.berth.batch.PilotLauncher.Sighting;
import io.berth.config.ConfigEditor;
import io.berth.testing.Damage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class FleetTest {
    private static final String SLURM = "kind: slurm, max_workers: 2, cpus: 8, gpus: 1";

    private long now = 1_900_000_000_000L;
    private int submitted;
    private List<GpuDevice> offeredGpus = List.of(GpuDevice.getDefaultInstance());
    private Fleet fleet = fleet(SLURM, PoolLedger.getDefaultInstance());

    @Test
    void failedSubmissionsBackOffShowTheirWordsAndAreForgottenOnSuccess() {
        for (int failure = 0; failure < 5; failure++) {
            failSubmission();
            assertThat(view())
                    .returns(PoolState.BACKING_OFF, Pool::getState)
                    .returns("qsub: cannot connect", Pool::getLastError);
            now += (1000L << failure) - 1;
            assertThat(fleet.mayStart(now)).isFalse();
            now++;
        }
        join(submit());
        assertThat(view())
                .returns(PoolState.ACTIVE, Pool::getState)
                .returns("qsub: cannot connect", Pool::getLastError);
        assertThat(fleet.ledger().getFailures().getSubmissions()).isZero();
    }

    @Property(seed = "1")
    void damagedLedgerIsRefusedOrRunsOnAndATornOneIsRefused(@ForAll("ledgers") byte[] bytes) {
        PoolLedger stored;
        try {
            stored = LedgerFile.parse(bytes);
        } catch (IOException refused) {
            return;
        }
        fleet = fleet(SLURM, stored);
        fleet.onSubmissionFailed("an error", now);
        fleet.judge(now);

        assertThat(stored.getSettingsDigest()).isNotEmpty();
        assertThat(view().getPilotsList()).allMatch(pilot -> pilot.getName().matches("[\\w.-]+"));
    }

    @Provide
    Arbitrary<byte[]> ledgers() {
        join(submit());
        submit();
        return Damage.toBytes(fleet.ledger().toByteArray());
    }

    @Test
    void pauseOutlastsARestartButNotResumingOrOtherSettings() {
        for (int failure = 0; failure < 10; failure++) {
            failSubmission();
            pass(Duration.ofHours(1));
        }
        fleet = fleet(SLURM, fleet.ledger());
        assertThat(view().getReason())
                .isEqualTo("10 submissions in a row failed; mend the cause and run `berth pools resume hpc`");
        assertThat(fleet.mayStart(now)).isFalse();
        assertThat(fleet(SLURM + ", queue: long", fleet.ledger()).mayStart(now)).isTrue();
        fleet.resume();
        assertThat(fleet.mayStart(now)).isTrue();
    }

    @Test
    void threePilotsThatNeverJoinPauseThePoolWithTheirLastWords() {
        for (int failure = 0; failure < 3; failure++) {
            see(submit(), BatchState.ENDED);
            pass(Duration.ofMinutes(1));
        }
        assertThat(view())
                .returns(PoolState.PAUSED, Pool::getState)
                .returns("p3 (slurm p3:7) ended before it joined: java: not found", Pool::getLastError);
    }

    @Test
    void badHostDoesNotPauseAPoolWhoseOtherHostWorks() {
        fleet = fleet("kind: ssh, hosts: [a, b]", PoolLedger.getDefaultInstance());
        join(submit());
        for (int failure = 0; failure < 20; failure++) {
            failSubmission();
            pass(Duration.ofMinutes(10));
        }
        assertThat(view().getState()).isEqualTo(PoolState.ACTIVE);
    }

    @Test
    void submissionThatACrashCutShortIsFoundAndNotRepeated() {
        String pilot = add();
        fleet = fleet(SLURM, fleet.ledger());
        assertThat(fleet.handles()).containsExactly(new Handle(pilot, ""));
        fleet.onSighting(pilot, new Sighting("", BatchState.UNKNOWN), "", now);
        assertThat(stages()).containsExactly(SUBMITTING);
        assertThat(fleet.mayStart(now)).isFalse();

        see(pilot, BatchState.WAITING);
        assertThat(stages()).containsExactly(WAITING);
        assertThat(knock(pilot)).contains(pilot);
    }

    @Test
    void pilotThatWasWrittenOffCannotJoinAndKeepsItsPlaceUntilItHasEnded() {
        String late = submit();
        see(late, BatchState.RUNNING);
        pass(Duration.ofMinutes(9));
        assertThat(stages()).containsExactly(STARTING);
        pass(Duration.ofMinutes(1));
        assertThat(fleet.takeDismissed()).containsExactly(late);
        assertThat(fleet.takeCancellation(now)).map(Handle::name).contains(late);
        assertThat(fleet.takeCancellation(now)).isEmpty();

        pass(Duration.ofMinutes(1));
        assertThat(fleet.takeCancellation(now))
                .as("again, since it is still there")
                .isPresent();
        join(submit());
        assertThat(knock(late)).isEmpty();
        assertThat(fleet.mayStart(now)).isFalse();

        pass(Duration.ofHours(3));
        assertThat(knock(late)).isEmpty();
        assertThat(stages()).containsExactly(JOINED);
    }

    @Test
    void pilotThatCannotJoinIsQuotedOnceItHasEnded() {
        String pilot = submit();
        see(pilot, BatchState.RUNNING);
        pass(Duration.ofMinutes(10));
        see(pilot, BatchState.ENDED);
        assertThat(view().getLastError())
                .isEqualTo("p1 (slurm p1:7) did not join within start_timeout, which is 10m: java: not found");
    }

    @Test
    void tokenExpiresUnlessTheBatchSystemVouchesForItsPilot() {
        String vouched = submit();
        String unheardOf = submit();
        for (int hour = 0; hour < 24; hour++) {
            see(vouched, BatchState.WAITING);
            see(unheardOf, BatchState.UNKNOWN);
            now += Duration.ofHours(1).toMillis();
        }
        assertThat(knock(unheardOf)).isEmpty();
        assertThat(knock("stranger")).isEmpty();
        assertThat(knock(vouched)).contains(vouched);
        assertThat(fleet.ledger().toString()).doesNotContain("token of");
    }

    @Test
    void sparePilotIsWithdrawnAfterIdleTimeoutAndALostOneAtOnce() {
        String spare = submit();
        String lost = submit();
        join(lost);
        fleet.onDemand(PoolDemand.newBuilder().addSpare(spare).addLost(lost).build(), now);
        assertThat(stages()).containsExactly(WAITING, LEAVING);

        pass(Duration.ofMinutes(5));
        fleet.onDemand(PoolDemand.newBuilder().addSpare(spare).build(), now);
        assertThat(stages()).containsExactly(LEAVING, LEAVING);
        see(spare, BatchState.ENDED);
        assertThat(fleet.mayStart(now)).as("neither was a failure").isTrue();
    }

    @Test
    void pilotThatTakesLeaveGetsTimeToEndByItself() {
        String pilot = submit();
        join(pilot);
        assertThat(List.of(fleet.onFarewell(pilot, now), fleet.onFarewell(pilot, now)))
                .containsExactly(true, false);
        assertThat(fleet.takeCancellation(now)).isEmpty();
        see(pilot, BatchState.ENDED);
        assertThat(view().getLastError()).isEmpty();
        assertThat(stages()).isEmpty();
    }

    @Test
    void jobsAreMatchedAgainstTheDeclarationUntilAPilotHasJoined() {
        assertThat(templateCpus()).containsExactly(8);
        join(submit());
        join(submit());
        fleet = fleet(SLURM, fleet.ledger());
        assertThat(templateCpus()).containsExactly(6);
        assertThat(fleet.report("n", "id", now).getTemplates(0).getAd().getPool())
                .isEqualTo("hpc");
    }

    @Test
    void machineThatLacksItsGpusDoesNotSpeakForThePool() {
        offeredGpus = List.of();
        join(submit());
        assertThat(fleet.report("n", "id", now).getTemplatesList())
                .map(NodeRecord::getGpusCount)
                .containsExactly(0, 1);
    }

    @Test
    void pilotFromBeforeAChangeOfSettingsDoesNotSpeakForThePool() {
        String old = submit();
        String larger = SLURM.replace("cpus: 8", "cpus: 32");
        fleet = fleet(larger, fleet.ledger());
        fleet = fleet(larger, fleet.ledger());
        join(old);
        assertThat(templateCpus()).containsExactly(32);
    }

    @Test
    void declarationStandsUntilEveryHostHasBeenSeen() {
        fleet = fleet("kind: ssh, hosts: [a, b], cpus: 8, users: [bob]", PoolLedger.getDefaultInstance());
        join(submit());
        assertThat(templateCpus()).containsExactly(6, 8);
        join(submit());
        assertThat(templateCpus()).containsExactly(6);
        assertThat(fleet.terms())
                .isEqualTo(
                        PilotTerms.newBuilder().setPool("hpc").addUsers("bob").build());
    }

    private Fleet fleet(String fields, PoolLedger stored) {
        return new Fleet(
                ConfigEditor.settingsIn("pools: [{name: hpc, " + fields + "}]")
                        .pools()
                        .get(0),
                "ada",
                stored,
                now);
    }

    private String add() {
        assertThat(fleet.mayStart(now)).isTrue();
        String name = "p" + ++submitted;
        fleet.add(
                PilotTicket.newBuilder()
                        .setName(name)
                        .setToken("token of " + name)
                        .build(),
                now);
        return name;
    }

    private String submit() {
        String name = add();
        fleet.onSubmitted(name, name + ":7", now);
        return name;
    }

    private void failSubmission() {
        String name = add();
        fleet.onSubmissionFailed("qsub: cannot connect", now);
        see(name, BatchState.ENDED);
    }

    private void see(String pilot, BatchState state) {
        fleet.onSighting(pilot, new Sighting(pilot + ":7", state), "java: not found", now);
    }

    private Optional<String> knock(String pilot) {
        return fleet.admit(
                PilotKnock.newBuilder()
                        .setToken("token of " + pilot)
                        .setOffer(NodeRecord.newBuilder()
                                .setName(pilot)
                                .setCpuMillis(6000)
                                .addAllGpus(offeredGpus))
                        .build(),
                now);
    }

    private void join(String pilot) {
        assertThat(knock(pilot)).contains(pilot);
    }

    private void pass(Duration time) {
        now += time.toMillis();
        fleet.judge(now);
    }

    private Pool view() {
        return fleet.report("n", "id", now).getPool();
    }

    private List<Pilot.Stage> stages() {
        return view().getPilotsList().stream().map(Pilot::getStage).toList();
    }

    private List<Integer> templateCpus() {
        return fleet.report("n", "id", now).getTemplatesList().stream()
                .map(offer -> offer.getCpuMillis() / 1000)
                .toList();
    }
}
