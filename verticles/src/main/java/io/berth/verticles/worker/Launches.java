package io.berth.verticles.worker;

import io.berth.api.Exits;
import io.berth.api.bus.Launch;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.runner.Supervisor;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Consumer;

/** Passes each new launch to the supervisor, or refuses it. It belongs to the worker's context. */
final class Launches {
    private final AttemptLedger ledger;
    private final Cards cards;
    private final ProcessSpecs specs;
    private final Supervisor supervisor;
    private final Consumer<AttemptStatus> onRefusal;
    private final Clock clock;

    Launches(
            AttemptLedger ledger,
            Cards cards,
            ProcessSpecs specs,
            Supervisor supervisor,
            Consumer<AttemptStatus> onRefusal,
            Clock clock) {
        this.ledger = ledger;
        this.cards = cards;
        this.specs = specs;
        this.supervisor = supervisor;
        this.onRefusal = onRefusal;
        this.clock = clock;
    }

    /** @param nodeObjection why nothing can start just now */
    void obey(WorkerOrders orders, Optional<String> nodeObjection) {
        for (Launch launch : orders.getLaunchesList()) {
            if (!ledger.knows(launch.getId())) {
                nodeObjection
                        .or(() -> cards.objectionTo(launch.getGrant()))
                        .ifPresentOrElse(why -> refuse(launch, why), () -> start(onThisClock(launch, orders)));
            }
        }
    }

    /** The leader's clock may be off by any amount; only the age of the submission means anything. */
    private Launch onThisClock(Launch launch, WorkerOrders orders) {
        return launch.toBuilder()
                .setSubmitTime(clock.millis() - (orders.getSentTime() - launch.getSubmitTime()))
                .build();
    }

    private void start(Launch launch) {
        if (!launch.hasRendezvous() || launch.getId().getIndex() > 0) {
            spawn(launch);
            return;
        }
        RendezvousPorts.find(launch, ledger.rendezvousPorts())
                .ifPresentOrElse(
                        port -> spawn(withPort(launch, port)), () -> refuse(launch, "no rendezvous port is free"));
    }

    /** The supervisor keeps the grant, so the port is reported even if this worker is restarted first. */
    private static Launch withPort(Launch launch, int port) {
        return launch.toBuilder()
                .setGrant(launch.getGrant().toBuilder().setRendezvousPort(port))
                .setRendezvous(launch.getRendezvous().toBuilder().setPort(port))
                .build();
    }

    private void spawn(Launch launch) {
        ledger.record(AttemptStatus.newBuilder()
                .setId(launch.getId())
                .setGrant(launch.getGrant())
                .build());
        supervisor.launch(specs.of(launch, cards.machine()));
    }

    private void refuse(Launch launch, String why) {
        onRefusal.accept(AttemptStatus.newBuilder()
                .setId(launch.getId())
                .setExit(Exits.withoutStatus(Exit.Kind.NOT_STARTED, why))
                .setEndTime(clock.millis())
                .build());
    }
}
