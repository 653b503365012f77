package io.berth.scheduling.queue;

import io.berth.api.v1.Ad;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.requirement.Requirement;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

/** One user's waiting jobs of one priority and shape, oldest first. Only the first need ever be tried. */
public final class Line {
    private final String user;
    private final Shape shape;
    private final Map<String, Boolean> verdictByNode = new HashMap<>();
    final TreeSet<Ticket> tickets = new TreeSet<>(Ticket.OLDEST_FIRST);

    public Line(Ticket first) {
        this.user = first.user();
        this.shape = first.shape();
        tickets.add(first);
    }

    public String user() {
        return user;
    }

    public Shape shape() {
        return shape;
    }

    public boolean isEmpty() {
        return tickets.isEmpty();
    }

    public Collection<Ticket> tickets() {
        return Collections.unmodifiableCollection(tickets);
    }

    public Ticket first() {
        return tickets.first();
    }

    /** Whether the node is one that the job may run on, however busy it is. */
    public boolean accepts(Node node) {
        return (shape.excludedKinIds().isEmpty() || !shape.excludedKinIds().contains(node.kinId()))
                && matches(node)
                && (!shape.insistsOnPreference() || prefers(node));
    }

    /** The same, but for what time may change: being turned away, and waiting for a preferred pool. */
    public boolean matches(Node node) {
        return node.serves(shape.owner(), shape.byAdmin())
                && node.lastsFor(shape.walltimeMs())
                && meetsRequirement(node);
    }

    public boolean meetsRequirement(Node node) {
        String pinned = shape.needs().getNodeId();
        if (!pinned.isEmpty() && !pinned.equals(node.id())) {
            return false;
        }
        Requirement requirement = shape.requirement();
        if (requirement.text().isEmpty() || requirement.readsSamples()) {
            return requirement.matches(adOf(node));
        }
        return verdictByNode.computeIfAbsent(node.name(), name -> requirement.matches(adOf(node)));
    }

    public boolean prefers(Node node) {
        return shape.preference().matches(node.ad());
    }

    void forgetVerdict(String node) {
        verdictByNode.remove(node);
    }

    void forgetVerdicts() {
        verdictByNode.clear();
    }

    /** A node with cards of several vendors shows the job the one that it asks for. */
    private Ad adOf(Node node) {
        String vendor = shape.needs().getGpuVendor();
        boolean hasIt = !vendor.isEmpty()
                && node.ledger().gpus().stream()
                        .anyMatch(gpu -> gpu.device().getVendor().equals(vendor));
        return hasIt ? node.ad().toBuilder().setGpuVendor(vendor).build() : node.ad();
    }
}
