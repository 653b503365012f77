package io.berth.scheduling.backfill;

import io.berth.api.records.Grant;
import io.berth.api.records.Resources;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Holding;
import io.berth.scheduling.placement.NodeLedger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * What a blocked task is sure not to need on a node, in whatever order the running attempts end.
 *
 * <p>Before the task can start, some number of the holders of each thing that it lacks must end, and they give back
 * everything else that they hold too. The least that so many could give back can be counted on.
 */
final class Slack {
    /** At least {@code count} of the {@code holders} must end. */
    private record Departure(List<Grant> holders, int count) {
        long leastReturned(ToLongFunction<Grant> amount) {
            return holders.stream().mapToLong(amount).sorted().limit(count).sum();
        }
    }

    private final Resources needs;
    private final NodeLedger ledger;
    private final List<Departure> departures = new ArrayList<>();

    Slack(Resources needs, NodeLedger ledger) {
        this.needs = needs;
        this.ledger = ledger;
        addDeparture(Grant::getGpusCount, Fit.missingCards(needs, Fit.cardsWithRoom(needs, ledger)));
        addDeparture(Grant::getCpuMillis, needs.getCpuMillis() - ledger.freeCpuMillis());
        addDeparture(Grant::getMemoryMb, needs.getMemoryMb() - ledger.freeMemoryMb());
        addDeparture(grant -> 1, needs.getExclusive() ? ledger.holdings().size() : 1 - ledger.freeTasks());
    }

    /** How many attempts must end, at the least, before the task fits. */
    int distance() {
        return departures.stream().mapToInt(Departure::count).max().orElse(0);
    }

    /** Whether the grant, held for ever, could not be what keeps the task from starting. */
    boolean covers(Grant grant) {
        return !needs.getExclusive()
                && !grant.getExclusive()
                && sparesGpus(grant)
                && spares(Grant::getCpuMillis, grant, ledger.freeCpuMillis() - needs.getCpuMillis())
                && spares(Grant::getMemoryMb, grant, ledger.freeMemoryMb() - needs.getMemoryMb())
                && spares(any -> 1, grant, ledger.freeTasks() - 1);
    }

    Leeway leeway() {
        boolean wantsEveryCard = Fit.missingCards(needs, Fit.cardsWithRoom(needs, ledger)) > 0
                && ledger.gpus().stream().allMatch(gpu -> gpu.suits(needs));
        return new Leeway(
                0,
                wantsEveryCard ? 0 : Long.MAX_VALUE,
                spare(Grant::getCpuMillis, ledger.freeCpuMillis() - needs.getCpuMillis()),
                spare(Grant::getMemoryMb, ledger.freeMemoryMb() - needs.getMemoryMb()));
    }

    private boolean sparesGpus(Grant grant) {
        if (needs.getGpuCount() == 0
                || grant.getGpusList().stream()
                        .noneMatch(share -> ledger.gpu(share).suits(needs))) {
            return true;
        }
        return Fit.missingCards(needs, Fit.cardsWithRoom(needs, ledger.with(grant))) == 0;
    }

    private boolean spares(ToLongFunction<Grant> amount, Grant grant, long surplusNow) {
        return amount.applyAsLong(grant) <= spare(amount, surplusNow);
    }

    private long spare(ToLongFunction<Grant> amount, long surplusNow) {
        long returned = departures.stream()
                .mapToLong(departure -> departure.leastReturned(amount))
                .max()
                .orElse(0);
        return Math.max(0, surplusNow + returned);
    }

    private void addDeparture(ToLongFunction<Grant> amount, long lacking) {
        if (lacking <= 0) {
            return;
        }
        List<Grant> largestFirst = ledger.holdings().stream()
                .map(Holding::grant)
                .filter(grant -> amount.applyAsLong(grant) > 0)
                .sorted(Comparator.comparingLong(amount).reversed())
                .toList();
        int count = 0;
        for (long left = lacking; left > 0 && count < largestFirst.size(); count++) {
            left -= amount.applyAsLong(largestFirst.get(count));
        }
        departures.add(new Departure(largestFirst, count));
    }
}
