package io.berth.scheduling.queue;

import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Node;
import java.util.Collection;
import java.util.Collections;
import java.util.TreeSet;

/** One user's waiting jobs of one priority and shape, oldest first. Only the first need ever be tried. */
public final class Line {
    private final String user;
    private final Shape shape;
    private final Kind kind;
    private final long longestRunMs;
    private final TreeSet<Ticket> tickets = new TreeSet<>(Ticket.OLDEST_FIRST);
    private Ticket first;
    private long judgedEdition = -1;
    private boolean hopeless;

    /** For a job that is not in the queue. */
    public Line(Ticket first) {
        this(first, new Kind(first.shape()));
    }

    Line(Ticket first, Kind kind) {
        this.user = first.user();
        this.shape = first.shape();
        this.kind = kind;
        this.longestRunMs = shape.walltimeMs() == 0 ? Long.MAX_VALUE : shape.walltimeMs();
        this.first = first;
        tickets.add(first);
    }

    public String user() {
        return user;
    }

    public Shape shape() {
        return shape;
    }

    public Kind kind() {
        return kind;
    }

    public long longestRunMs() {
        return longestRunMs;
    }

    public boolean isEmpty() {
        return tickets.isEmpty();
    }

    public Collection<Ticket> tickets() {
        return Collections.unmodifiableCollection(tickets);
    }

    /** Of an empty line, the last that it had. */
    public Ticket first() {
        return first;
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
        return kind.isMetBy(node);
    }

    public boolean prefers(Node node) {
        return node.meets(shape.preference(), "");
    }

    /** Whether the job would not start even if all that runs ended. The answer is kept for as long as it must hold. */
    public boolean isHopeless(long edition, Collection<Node> nodes) {
        if (edition != judgedEdition || shape.readsSamples()) {
            judgedEdition = edition;
            hopeless = nodes.stream()
                            .filter(this::fitsOnceVacated)
                            .limit(shape.tasksAtOnce())
                            .count()
                    < shape.tasksAtOnce();
        }
        return hopeless;
    }

    public boolean fitsOnceVacated(Node node) {
        return node.isOpenTo(shape.needs()) && accepts(node) && Fit.exists(shape.needs(), node.vacatedLedger());
    }

    void add(Ticket ticket) {
        tickets.add(ticket);
        first = tickets.first();
    }

    void remove(Ticket ticket) {
        tickets.remove(ticket);
        first = tickets.isEmpty() ? first : tickets.first();
    }
}
