package io.berth.scheduling.placement;

import io.berth.api.bus.WorkerReport;
import io.berth.api.records.Grant;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.NodeSample;
import io.berth.api.records.Resources;
import io.berth.api.v1.Ad;
import io.berth.api.v1.NodeState;
import java.util.List;
import java.util.Optional;

/** A worker as the leader knows it: its ledger, and what it last said about its health. */
public final class Node {
    private final CircuitBreaker breaker = new CircuitBreaker();
    private NodeLedger ledger;
    private NodeLedger idle;
    private NodeSample sample = NodeSample.getDefaultInstance();
    private Ad ad;
    private boolean registered;
    private boolean draining;
    private String problem = "";

    public Node(NodeRecord offer) {
        this.ledger = new NodeLedger(offer, List.of());
        this.idle = new NodeLedger(offer, List.of());
        this.ad = offer.getAd();
    }

    public String name() {
        return ledger.offer().getName();
    }

    public NodeLedger ledger() {
        return ledger;
    }

    public void changeOffer(NodeRecord offer) {
        ledger = new NodeLedger(offer, ledger.holdings());
        idle = new NodeLedger(offer, List.of());
    }

    public NodeLedger idleLedger() {
        return idle;
    }

    public Optional<Grant> grantIfIdle(Resources needs) {
        return Fit.find(needs, idle);
    }

    public CircuitBreaker breaker() {
        return breaker;
    }

    public NodeSample sample() {
        return sample;
    }

    public Ad ad() {
        return ad;
    }

    public boolean isRegistered() {
        return registered;
    }

    public void hear(WorkerReport report) {
        registered = true;
        draining = report.getDraining();
        problem = report.getProblem();
        sample = report.getSample();
        ad = ledger.offer().getAd().toBuilder()
                .setAvailableMemMb(sample.getAvailableMemoryMb())
                .setTimestamp(sample.getTime() / 1000)
                .build();
    }

    public NodeState state() {
        if (!registered) {
            return NodeState.UNREACHABLE;
        }
        if (draining) {
            return NodeState.DRAINING;
        }
        return problem.isEmpty() && !breaker.isBlocking() ? NodeState.READY : NodeState.BLOCKED;
    }

    public boolean takesWork() {
        return state() == NodeState.READY;
    }

    public boolean isOpenTo(Resources needs) {
        return takesWork()
                && (needs.getGpuCount() == 0 || sample.getGpuProblem().isEmpty());
    }

    /** Why it takes no work, or no GPU work; empty if it takes both. */
    public String trouble() {
        if (!registered) {
            return "its worker has not reported yet";
        }
        if (draining) {
            return "it is stopping";
        }
        if (breaker.isBlocking()) {
            return breaker.describe();
        }
        return problem.isEmpty() ? sample.getGpuProblem() : problem;
    }
}
