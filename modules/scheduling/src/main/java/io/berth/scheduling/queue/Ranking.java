package io.berth.scheduling.queue;

import io.berth.scheduling.fairshare.Accounts;
import java.time.Duration;
import java.util.Comparator;

/**
 * The order of the queue at one moment: a job's priority, plus its user's penalty, less a point for each period that it
 * has aged. Lower goes first.
 *
 * <p>A job ages only while its user's longest-waiting job stands still. Otherwise a backlog that has been served for a
 * week would outrank every newcomer, and its owner's own urgent job.
 */
public record Ranking(Accounts accounts, Duration ageing, long now) {
    public double of(Ticket ticket) {
        return ticket.priority() + penalty(ticket) - agePoints(ticket);
    }

    public double penalty(Ticket ticket) {
        return accounts.of(ticket.user()).penalty(now);
    }

    public double agePoints(Ticket ticket) {
        long since =
                Math.max(ticket.readyTime(), accounts.of(ticket.user()).record().getServedTime());
        return ageing.isZero() ? 0 : (double) Math.max(0, now - since) / ageing.toMillis();
    }

    public record Ranked(double rank, Ticket ticket) implements Comparable<Ranked> {
        private static final Comparator<Ranked> ORDER =
                Comparator.comparingDouble(Ranked::rank).thenComparing(Ranked::ticket, Ticket.OLDEST_FIRST);

        @Override
        public int compareTo(Ranked other) {
            return ORDER.compare(this, other);
        }
    }

    public Ranked rank(Ticket ticket) {
        return new Ranked(of(ticket), ticket);
    }
}
