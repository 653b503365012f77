package io.berth.scheduling;

import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.TaskRecord;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.Withheld;
import java.util.Set;

/** Brings the leader's picture of a node into line with what its worker says. Any report may arrive twice, or late. */
final class Reports {
    private final ClusterState state;
    private final NodeRegistry registry;
    private final Silences silences;
    private final Outcomes outcomes;
    private final Reconciler reconciler;
    private final Survivors survivors;

    Reports(
            ClusterState state,
            NodeRegistry registry,
            Silences silences,
            Outcomes outcomes,
            Orders orders,
            Survivors survivors) {
        this.survivors = survivors;
        this.state = state;
        this.registry = registry;
        this.silences = silences;
        this.outcomes = outcomes;
        this.reconciler = new Reconciler(state, outcomes, orders);
    }

    /** Returns false, having taken no result from it, if the worker must first send a complete report. */
    boolean accept(WorkerReport report, Set<Long> unrecordedJobs) {
        if (report.getNode().hasPilot()) {
            state.pools().requireListed(report.getNode());
        }
        if (!isUsable(report)) {
            return false;
        }
        Node node = enrol(report);
        String trouble = node.trouble();
        Withheld withheld = node.ledger().withheld();
        hear(node, report);
        boolean accepted =
                report.getComplete() || node.orders().acknowledge(report.getObeyedOrders(), state.listenedMs());
        if (report.getComplete()) {
            register(node, report, unrecordedJobs);
        } else if (accepted) {
            takeAttempts(node, report, unrecordedJobs);
        }
        outcomes.stopWhatIsOnFaultyCards(node);
        if (!trouble.equals(node.trouble()) || !withheld.equals(node.ledger().withheld())) {
            state.nodes().markRoomier(node);
        }
        return accepted;
    }

    private boolean isUsable(WorkerReport report) {
        Node known = state.nodes().find(report.getNode().getName());
        if (known == null || !known.id().equals(report.getNode().getId())) {
            return report.getComplete();
        }
        return report.getComplete()
                ? !known.orders().supersedes(report.getRegistration())
                : known.isRegistered() && known.orders().registration().equals(report.getRegistration());
    }

    /** Comparing an offer with the stored one costs as much as all else in a report, so it is done only if it may differ. */
    private Node enrol(WorkerReport report) {
        Node node = state.nodes().find(report.getNode().getName());
        boolean mayDiffer = report.getComplete()
                || report.getNodeEdition() == 0
                || report.getNode().hasPilot();
        if (node == null || mayDiffer || node.offerEdition() != report.getNodeEdition()) {
            node = registry.enrol(report.getNode());
            node.setOfferEdition(report.getNodeEdition());
        }
        return node;
    }

    private void hear(Node node, WorkerReport report) {
        if (node.isLost()) {
            state.gangDeadlines().onNodesChanged();
        }
        if (node.hear(report)) {
            if (state.queue().readsSamples()) {
                state.nodes().markRoomier(node);
            } else {
                state.nodes().markChanged(node);
            }
        }
        silences.onHeard(node);
    }

    private void register(Node node, WorkerReport report, Set<Long> unrecordedJobs) {
        boolean fenced = node.orders().register(report.getRegistration(), state.listenedMs());
        if (fenced) {
            state.outbox().dropOrdersFor(node.name());
        }
        takeAttempts(node, report, unrecordedJobs);
        reconciler.reconcile(node, report.getAttemptsList(), fenced);
    }

    private void takeAttempts(Node node, WorkerReport report, Set<Long> unrecordedJobs) {
        for (AttemptStatus status : report.getAttemptsList()) {
            boolean kept = state.restoration().hasHappened() && survivors.keep(node, status);
            TaskRecord task = state.runningTask(node, status.getId());
            if (task == null) {
                reconciler.trackStray(
                        node,
                        status,
                        kept || unrecordedJobs.contains(status.getId().getJob()));
            } else {
                // The worker's clock may be off by any amount; only the age of an event means anything.
                long age = Math.max(0, report.getSentTime() - status.getEndTime());
                outcomes.record(node, task, status, state.now() - age);
            }
        }
    }
}
