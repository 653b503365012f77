package io.berth.scheduling;

import static java.util.stream.Collectors.joining;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Text;
import io.berth.api.bus.SetDrained;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.Drain;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.DrainNodeResponse;
import io.berth.scheduling.jobs.TaskRecords;
import io.berth.scheduling.placement.Node;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The stored list of nodes: who has which name, and which are drained. Every refusal comes before any change. */
final class NodeRegistry {
    private static final int NAMED_NODES = 20;

    private final ClusterState state;
    private final Outcomes outcomes;
    private final Silences silences;

    NodeRegistry(ClusterState state, Outcomes outcomes, Silences silences) {
        this.state = state;
        this.outcomes = outcomes;
        this.silences = silences;
    }

    /** The node that a report comes from, with its record brought up to date. */
    Node enrol(NodeRecord offer) {
        Node named = state.nodes().find(offer.getName());
        if (named != null && named.id().equals(offer.getId())) {
            NodeRecord record = withDrainOf(named, offer);
            return record.equals(named.ledger().offer()) ? named : state.write(record);
        }
        Node renamed = state.nodes().all().stream()
                .filter(node -> node.id().equals(offer.getId()))
                .findFirst()
                .orElse(null);
        requireFree(offer, named, renamed);
        if (named != null) {
            outcomes.writeOff(named, "another machine took its name");
            remove(named);
        }
        Node node = state.write(withDrainOf(renamed != null ? renamed : named, offer));
        if (renamed != null) {
            moveAttempts(renamed, node);
            remove(renamed);
        }
        return node;
    }

    DrainNodeResponse setDrained(SetDrained command) {
        Node node = state.nodes().find(command.getNode());
        if (node == null) {
            throw new BerthException(
                    ErrorCode.NOT_FOUND,
                    "no node is named '" + Text.abbreviate(command.getNode(), 100) + "'. " + knownNames());
        }
        NodeRecord.Builder record = node.ledger().offer().toBuilder().clearDrain();
        if (command.getDrained()) {
            record.setDrain(Drain.newBuilder()
                    .setBy(command.getBy())
                    .setReason(command.getReason().strip()));
        }
        state.write(record.build());
        return DrainNodeResponse.newBuilder()
                .setRunningTasks(node.ledger().holdings().size())
                .build();
    }

    int expel(String name) {
        Node node = state.nodes().find(name);
        if (node == null) {
            return 0;
        }
        int running = (int) node.ledger().attempts().stream()
                .filter(id -> state.runningTask(node, id) != null)
                .count();
        outcomes.writeOff(node, "its certificate was revoked");
        remove(node);
        return running;
    }

    /** Its pool has done with it. */
    void retire(Node pilot) {
        outcomes.endWithPilot(pilot);
        remove(pilot);
    }

    private static void requireFree(NodeRecord offer, @Nullable Node named, @Nullable Node renamed) {
        if (named != null && !named.isSilent()) {
            throw new BerthException(
                    ErrorCode.NAME_TAKEN,
                    "the node name '" + offer.getName() + "' belongs to another machine" + at(named)
                            + ". Give this one another node_name, or stop the other; its name is free once it has been silent for 10 s.");
        }
        if (renamed != null && renamed.isRegistered()) {
            throw new BerthException(
                    ErrorCode.NAME_TAKEN,
                    "this node has the id of '" + renamed.name() + "'" + at(renamed)
                            + ", which is still reporting. If its home directory is a copy, set it up afresh; a renamed node is let in after 10 s.");
        }
    }

    private static String at(Node node) {
        String address = node.ledger().offer().getAddress();
        return address.isEmpty() ? "" : " at " + address;
    }

    /** A drain outlasts a new name, and a new installation under the old one. */
    private static NodeRecord withDrainOf(@Nullable Node earlier, NodeRecord offer) {
        return earlier == null || !earlier.isDrained()
                ? offer
                : offer.toBuilder()
                        .setDrain(earlier.ledger().offer().getDrain())
                        .build();
    }

    private void moveAttempts(Node from, Node to) {
        for (AttemptId id : from.ledger().attempts()) {
            TaskRecord task = state.runningTask(from, id);
            if (task != null) {
                AttemptRecord.Builder moved =
                        TaskRecords.lastAttempt(task).toBuilder().setNode(to.name());
                state.write(state.liveJob(id.getJob()), TaskRecords.withLastAttempt(task, moved));
            }
        }
    }

    private void remove(Node node) {
        silences.forget(node);
        state.remove(node);
    }

    private String knownNames() {
        Collection<Node> nodes = state.nodes().all();
        if (nodes.isEmpty()) {
            return "No worker has joined yet.";
        }
        return "The workers are "
                + nodes.stream().limit(NAMED_NODES).map(Node::name).collect(joining(", "))
                + (nodes.size() > NAMED_NODES ? " and " + (nodes.size() - NAMED_NODES) + " more." : ".");
    }
}
