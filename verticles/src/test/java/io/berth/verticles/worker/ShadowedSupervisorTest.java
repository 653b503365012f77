package io.berth.verticles.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.Grant;
import io.berth.api.records.StopCause;
import io.berth.batch.BatchException;
import io.berth.batch.Bookings;
import io.berth.runner.Supervisor;
import io.berth.runner.wire.HereAnswer;
import io.berth.runner.wire.ProcessSpec;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ShadowedSupervisorTest {
    private static final AttemptId ID = Ids.attempt(1, 0, 1);
    private static final ProcessSpec SPEC = ProcessSpec.newBuilder()
            .setId(ID)
            .setGrant(Grant.newBuilder().setCpuMillis(1500).addGpus(Fixtures.whole(0)))
            .build();

    private final FakeSupervisor inner = new FakeSupervisor();
    private final FakeBookings bookings = new FakeBookings();
    private final List<AttemptStatus> heard = new ArrayList<>();
    private final ShadowedSupervisor shadowed = new ShadowedSupervisor(
            inner, bookings, spec -> Optional.of("ann"), Duration.ofMinutes(1), Runnable::run, Clock.systemUTC());
    private final Supervisor.Listener events = shadowed.before(new Supervisor.Listener() {
        @Override
        public void onConnected(List<AttemptStatus> all) {
            heard.clear();
            heard.addAll(all);
        }

        @Override
        public void onStatus(AttemptStatus status) {
            heard.add(status);
        }

        @Override
        public void onDisconnected(String why) {}
    });

    @BeforeEach
    void launch() {
        shadowed.launch(SPEC);
        assertThat(bookings.held).containsExactly(Map.entry(ID, 2));
        assertThat(inner.takeCalls()).isEmpty();
    }

    @Test
    void attemptThatIsHeldBackKeepsItsGpusAndTakesANewWalltime() {
        events.onConnected(List.of());
        shadowed.setWalltime(ID, 5000);
        bookings.answer.complete(null);

        assertThat(heard).extracting(AttemptStatus::getGrant).containsExactly(SPEC.getGrant());
        assertThat(inner.launched).extracting(ProcessSpec::getWalltimeMs).containsExactly(5000L);
        assertThat(bookings.held).containsKey(ID);
    }

    @Test
    void stoppedAttemptNeverStarts() {
        shadowed.stop(ID, StopCause.STOP_CANCELLED);
        bookings.answer.complete(null);

        assertThat(inner.takeCalls()).containsExactly("stop 1 STOP_CANCELLED");
        assertThat(bookings.held).isEmpty();
    }

    @Test
    void launchThatTheLinkLostIsRepeatedAndOneThatEndedMeanwhileIsReleased() {
        bookings.answer.complete(null);
        events.onConnected(List.of());
        assertThat(inner.takeCalls()).containsExactly("launch 1", "launch 1");
        assertThat(bookings.held).containsKey(ID);

        events.onConnected(List.of(AttemptStatus.newBuilder()
                .setId(ID)
                .setExit(Exit.newBuilder().setKind(Exit.Kind.EXITED))
                .build()));
        assertThat(inner.takeCalls()).isEmpty();
        assertThat(bookings.held).isEmpty();
    }

    @Test
    void refusalIsKeptUntilItIsForgottenAndAnswersACallerWhoWaits() {
        CompletableFuture<HereAnswer> claim = shadowed.claim(ID).toCompletableFuture();
        assertThat(claim).isNotDone();

        bookings.answer.completeExceptionally(new BatchException("no room"));
        events.onConnected(List.of());

        assertThat(claim.join().getRefusal()).isEqualTo("did not start: no room");
        assertThat(heard).extracting(status -> status.getExit().getKind()).containsExactly(Exit.Kind.NOT_STARTED);
        shadowed.forget(ID);
        events.onConnected(List.of());
        assertThat(heard).isEmpty();
        assertThat(inner.takeCalls()).isEmpty();
    }

    private static final class FakeBookings implements Bookings {
        final Map<AttemptId, Integer> held = new HashMap<>();
        final CompletableFuture<Void> answer = new CompletableFuture<>();

        @Override
        public CompletionStage<Void> book(Need need) {
            held.put(need.attempt(), need.cpus());
            return answer;
        }

        @Override
        public void release(AttemptId attempt) {
            held.remove(attempt);
        }

        @Override
        public void keepOnly(Set<AttemptId> attempts) {
            held.keySet().retainAll(attempts);
        }

        @Override
        public void close() {}
    }
}
