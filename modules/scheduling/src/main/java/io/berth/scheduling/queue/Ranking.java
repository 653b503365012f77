package io.berth.scheduling.queue;

import io.berth.scheduling.fairshare.Accounts;
import java.time.Duration;
import java.util.Comparator;

/**
 * The order of the queue at one moment: a job's priority, plus its user's penalty, less a point for each period that it
 * has aged. Lower goes first.
 *
 * <p>An overdue job bears no penalty. Age alone would let lighter users overtake it for a period more with each point
 * of penalty, and so for longer on a larger cluster.
 */
public record Ranking(Accounts accounts, Duration ageing, long now) {
    /** A day, at the default ageing. */
    private static final double OVERDUE_POINTS = 24;

    public double of(Ticket ticket) {
        return ticket.priority() + penalty(ticket) - agePoints(ticket);
    }

    public double penalty(Ticket ticket) {
        return agePoints(ticket) >= OVERDUE_POINTS
                ? 0
                : accounts.of(ticket.user()).penalty(now);
    }

    /** Counted from when the job became ready, or from when its user's deep backlog last moved if that is later. */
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
