package io.berth.verticles.worker;

import io.berth.api.GpuHealth;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.NodeSample;
import io.berth.hardware.Machine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The machine as the worker last saw it, and what that says about each card in the light of the worker's ledger. */
final class Cards {
    private final AttemptLedger ledger;
    private final Outsiders outsiders;
    private final GpuUse use = new GpuUse();
    private Machine.Snapshot machine =
            new Machine.Snapshot(NodeRecord.getDefaultInstance(), NodeSample.getDefaultInstance(), List.of());
    private final Map<String, String> objectionsByGpu = new HashMap<>();
    private NodeSample judged = NodeSample.getDefaultInstance();

    Cards(AttemptLedger ledger, Outsiders outsiders) {
        this.ledger = ledger;
        this.outsiders = outsiders;
    }

    Machine.Snapshot machine() {
        return machine;
    }

    /** For the leader. */
    NodeSample sample() {
        return judged;
    }

    /** Returns whether other cards are withheld now than before. */
    boolean onSample(Machine.Snapshot snapshot) {
        Set<String> before = Set.copyOf(objectionsByGpu.keySet());
        machine = snapshot;
        use.onSample(snapshot.sample(), ledger.runningStatuses());
        judge();
        return !before.equals(objectionsByGpu.keySet());
    }

    /** Call it also when the ledger has been replaced. */
    void judge() {
        judged = outsiders.judge(machine, ledger.runningStatuses());
        objectionsByGpu.clear();
        judged.getGpusList()
                .forEach(gpu -> GpuHealth.objection(gpu).ifPresent(why -> objectionsByGpu.put(gpu.getGpuId(), why)));
    }

    /** Takes note of what the supervisor says, and returns it with the attempt's use of its cards. */
    AttemptStatus onStatus(AttemptStatus status) {
        if (status.hasExit() && status.getExit().getKind() != Exit.Kind.NOT_STARTED) {
            outsiders.onReleased(status.getGrant());
        }
        return use.addTo(status);
    }

    void forget(AttemptId id) {
        use.forget(id);
    }

    /** Why the grant cannot be honoured. */
    Optional<String> objectionTo(Grant grant) {
        return grant.getGpusList().stream()
                .flatMap(share ->
                        objectionTo(share).map(clause -> GpuHealth.sentence(share.getIndex(), clause)).stream())
                .findFirst();
    }

    private Optional<String> objectionTo(GpuShare share) {
        Optional<GpuDevice> gpu = machine.offeredGpu(share.getGpuId());
        if (gpu.isEmpty()) {
            return Optional.of("is no longer there");
        }
        if (!ledger.hasRoom(gpu.get(), share)) {
            return Optional.of("is still in use");
        }
        return Optional.ofNullable(objectionsByGpu.get(share.getGpuId()));
    }
}
