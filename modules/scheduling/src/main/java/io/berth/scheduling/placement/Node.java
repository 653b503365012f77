package io.berth.scheduling.placement;

import io.berth.api.Text;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptId;
import io.berth.api.records.Drain;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.NodeSample;
import io.berth.api.records.PilotTerms;
import io.berth.api.records.Resources;
import io.berth.api.v1.Ad;
import io.berth.api.v1.NodeState;
import io.berth.scheduling.requirement.Requirement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A worker as the leader knows it: its ledger, and what it last said about its health. */
public final class Node {

    private enum Presence {
        /** It is known from the disk, and has not yet reported to this leader. */
        AWAITED,
        REGISTERED,
        SILENT,
        /** Its attempts have been given up. */
        LOST
    }

    private final CircuitBreaker breaker = new CircuitBreaker();
    private final OrderStream orders = new OrderStream();
    private final Set<AttemptId> replaced = new HashSet<>();
    private final CardReadings cards = new CardReadings();
    private NodeAd ad;
    private NodeLedger ledger;
    private NodeLedger idle;
    private NodeLedger vacated;
    private NodeSample sample = NodeSample.getDefaultInstance();
    private Presence presence = Presence.AWAITED;
    private long offerEdition;
    private long silentSince;
    private boolean clusterStopping;
    private boolean draining;
    private boolean everUsed;
    private boolean ranAJob;
    private String problem = "";

    public Node(NodeRecord offer) {
        this.ledger = new NodeLedger(new Hardware(offer), Withheld.NOTHING, List.of());
        this.idle = ledger.copy();
        this.vacated = idle;
        this.ad = new NodeAd(ledger.hardware());
    }

    public String name() {
        return ledger.offer().getName();
    }

    public String id() {
        return ledger.offer().getId();
    }

    public NodeLedger ledger() {
        return ledger;
    }

    public void changeOffer(NodeRecord offer) {
        if (!offer.equals(ledger.offer())) {
            idle = new NodeLedger(new Hardware(offer), Withheld.NOTHING, List.of());
            rebuild(idle.hardware(), ledger.withheld());
            ad = new NodeAd(idle.hardware());
            ad.onSample(sample);
            cards.keepOnly(idle.hardware());
        }
    }

    /** The worker's number for the offer that it last made. */
    public long offerEdition() {
        return offerEdition;
    }

    public void setOfferEdition(long edition) {
        offerEdition = edition;
    }

    /** With nothing running and nothing withheld. */
    public NodeLedger idleLedger() {
        return idle;
    }

    /** As it would be if its attempts ended. */
    public NodeLedger vacatedLedger() {
        return vacated;
    }

    public boolean isPilot() {
        return ledger.offer().hasPilot();
    }

    /** Shared by the nodes that would turn away the same jobs. */
    public String kinId() {
        PilotTerms terms = ledger.offer().getPilot();
        return terms.getInterchangeable() ? "pool " + terms.getPool() : id();
    }

    public boolean serves(String owner, boolean isAdmin) {
        PilotTerms terms = ledger.offer().getPilot();
        return !isPilot()
                || (isAdmin && terms.getAdmins())
                || terms.getUsersList().contains(owner)
                || terms.getUsersList().contains("*");
    }

    /** A job with no walltime is given the benefit of the doubt. */
    public boolean lastsFor(long walltimeMs) {
        return !sample.hasSecondsLeft() || walltimeMs <= sample.getSecondsLeft() * 1000L;
    }

    public void markUsed() {
        everUsed = true;
    }

    /** As far as this leader has seen. */
    public boolean wasEverUsed() {
        return everUsed;
    }

    public void onRanAJob() {
        ranAJob = true;
    }

    /** Unlike being used, this takes more than turning one away. */
    public boolean hasRunAJob() {
        return ranAJob;
    }

    public boolean fitsIfIdle(Resources needs) {
        return Fit.exists(needs, idle);
    }

    public CircuitBreaker breaker() {
        return breaker;
    }

    public OrderStream orders() {
        return orders;
    }

    /** The attempts that were given up and turned out to run still. Their retries must not start beside them. */
    public Set<AttemptId> replaced() {
        return replaced;
    }

    public NodeSample sample() {
        return sample;
    }

    public Ad ad() {
        return ad.current();
    }

    public boolean meets(Requirement requirement, String vendor) {
        return ad.meets(requirement, vendor);
    }

    public CardReadings cards() {
        return cards;
    }

    public boolean isRegistered() {
        return presence == Presence.REGISTERED;
    }

    public boolean isSilent() {
        return presence == Presence.SILENT || isLost();
    }

    public boolean isLost() {
        return presence == Presence.LOST;
    }

    public boolean isDrained() {
        return ledger.offer().hasDrain();
    }

    public void fallSilent(long since) {
        presence = Presence.SILENT;
        silentSince = since;
    }

    public void giveUp() {
        presence = Presence.LOST;
    }

    public void onClusterStopping() {
        clusterStopping = true;
    }

    /** Returns whether the sample is new. */
    public boolean hear(WorkerReport report) {
        boolean wasRegistered = isRegistered();
        presence = Presence.REGISTERED;
        draining = report.getDraining();
        problem = report.getProblem();
        if (wasRegistered && report.getSample().equals(sample)) {
            return false;
        }
        sample = report.getSample();
        cards.onSample(sample);
        Withheld withheld = Withheld.in(sample);
        if (!withheld.equals(ledger.withheld())) {
            rebuild(ledger.hardware(), withheld);
        }
        ad.onSample(sample);
        return true;
    }

    public NodeState state() {
        if (!isRegistered() || orders.isDeaf()) {
            return NodeState.UNREACHABLE;
        }
        if (draining || clusterStopping || isDrained()) {
            return NodeState.DRAINING;
        }
        return problem.isEmpty() && !breaker.isBlocking() && replaced.isEmpty() ? NodeState.READY : NodeState.BLOCKED;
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
        if (!isDrained()) {
            return ailment();
        }
        Drain drain = ledger.offer().getDrain();
        String ailment = ailment();
        return "it was drained by " + drain.getBy()
                + (drain.getReason().isEmpty() ? "" : " (" + drain.getReason() + ")")
                + (ailment.isEmpty() ? "" : ", and " + ailment);
    }

    private void rebuild(Hardware hardware, Withheld withheld) {
        ledger = new NodeLedger(hardware, withheld, ledger.holdings());
        vacated = new NodeLedger(hardware, withheld, List.of());
    }

    private String ailment() {
        if (!isRegistered()) {
            return isSilent()
                    ? "its worker has not reported since " + Text.time(silentSince)
                    : "its worker has not reported yet";
        }
        if (orders.isDeaf()) {
            return "its worker has not acknowledged its orders";
        }
        if (clusterStopping) {
            return "the only master is stopping";
        }
        if (draining) {
            return "it is stopping";
        }
        if (!replaced.isEmpty()) {
            return "it is first killing " + Text.count(replaced.size(), "attempt") + " given up while it was away";
        }
        if (breaker.isBlocking()) {
            return breaker.describe();
        }
        return problem.isEmpty() ? sample.getGpuProblem() : problem;
    }
}
