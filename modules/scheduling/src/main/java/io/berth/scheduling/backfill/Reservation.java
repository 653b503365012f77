package io.berth.scheduling.backfill;

import static io.berth.scheduling.placement.Holding.NO_END;
import static java.util.stream.Collectors.toSet;

import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.Resources;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.NodeLedger;
import io.berth.scheduling.queue.Ticket;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The claim of the first blocked job on the nodes where it can start soonest. A later job may start there only if it
 * will be gone by {@code startTime}, or takes nothing that the blocked job will need.
 *
 * @param startTime {@code NO_END} if it depends on an attempt with no walltime
 */
public record Reservation(Ticket ticket, List<Node> nodes, long startTime) {
    /** Whether it refuses all that the earlier one did, on a node that both have and that has not changed. */
    public boolean refusesAllThat(Reservation earlier) {
        return startTime == earlier.startTime && needs().equals(earlier.needs());
    }

    /** The grant, or the same on other cards, if a task that ends by that time can have it without causing a delay. */
    public Optional<Grant> admit(Node node, Resources needs, Grant grant, long endTime) {
        if (!nodes.contains(node) || (endTime != NO_END && startTime != NO_END && endTime <= startTime)) {
            return Optional.of(grant);
        }
        NodeLedger ledger = node.ledger();
        if (isHarmless(ledger, grant)) {
            return Optional.of(grant);
        }
        if (grant.getGpusCount() == 0) {
            return Optional.empty();
        }
        return Fit.find(needs, ledger, wantedGpuIds(ledger)).filter(other -> isHarmless(ledger, other));
    }

    /** Of one of its nodes. */
    public Leeway leewayOn(Node node, long now) {
        if (startTime == NO_END) {
            return new Slack(needs(), node.ledger()).leeway();
        }
        NodeLedger then = node.ledger().at(startTime);
        return new Leeway(
                startTime - now,
                then.freeGpuMillionths() - Fit.leastGpuMillionths(needs()),
                then.freeCpuMillis() - needs().getCpuMillis(),
                then.freeMemoryMb() - needs().getMemoryMb());
    }

    private boolean isHarmless(NodeLedger ledger, Grant grant) {
        if (startTime == NO_END) {
            return new Slack(needs(), ledger).covers(grant);
        }
        return Fit.exists(needs(), ledger.at(startTime).with(grant));
    }

    private Set<String> wantedGpuIds(NodeLedger ledger) {
        if (startTime == NO_END) {
            return ledger.gpus().stream()
                    .filter(gpu -> needs().getGpuCount() > 0 && gpu.suits(needs()))
                    .map(gpu -> gpu.device().getId())
                    .collect(toSet());
        }
        return Fit.find(needs(), ledger.at(startTime)).stream()
                .flatMap(grant -> grant.getGpusList().stream())
                .map(GpuShare::getGpuId)
                .collect(toSet());
    }

    private Resources needs() {
        return ticket.shape().needs();
    }
}
