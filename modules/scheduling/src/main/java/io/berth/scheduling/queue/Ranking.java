package io.berth.scheduling.queue;

import io.berth.scheduling.fairshare.UsageAccount;
import io.berth.scheduling.fairshare.UsageAccounts;
import java.time.Duration;

/**
 * The order of the queue at one moment: a job's priority, plus its user's penalty, less a point for each period that it
 * has aged. Lower goes first.
 *
 * <p>An overdue job bears no penalty. Age alone would let lighter users overtake it for a period more with each point
 * of penalty, and so for longer on a larger cluster.
 */
public record Ranking(UsageAccounts accounts, Duration ageing, long now) {
    /** A day, at the default ageing. */
    private static final double OVERDUE_POINTS = 24;

    private static final double ROUNDING = 1e-9;

    public double of(Ticket ticket) {
        return of(ticket, accounts.of(ticket.user()));
    }

    /** The account is its user's. */
    double of(Ticket ticket, UsageAccount account) {
        double agePoints = agePoints(ticket, account, now);
        return ticket.priority() + penalty(account, agePoints) - agePoints;
    }

    public double penalty(Ticket ticket) {
        return penalty(accounts.of(ticket.user()), agePoints(ticket));
    }

    /** Counted from when the job became ready, or from when its user's deep backlog last moved if that is later. */
    public double agePoints(Ticket ticket) {
        return agePoints(ticket, accounts.of(ticket.user()), now);
    }

    public record Ranked(double rank, Ticket ticket) implements Comparable<Ranked> {
        @Override
        public int compareTo(Ranked other) {
            return compare(rank, ticket, other.rank, other.ticket);
        }
    }

    public Ranked rank(Ticket ticket) {
        return new Ranked(of(ticket), ticket);
    }

    /** Its rank is no better than this until then, unless a task of its user's ends. */
    double floorUntil(long time, Ticket ticket, UsageAccount account) {
        double agePoints = agePoints(ticket, account, time);
        double penalty = agePoints >= OVERDUE_POINTS ? 0 : account.leastPenalty(now, time);
        return ticket.priority() + penalty - agePoints - ROUNDING;
    }

    static int compare(double rank, Ticket ticket, double otherRank, Ticket other) {
        return rank != otherRank ? Double.compare(rank, otherRank) : Ticket.OLDEST_FIRST.compare(ticket, other);
    }

    private double penalty(UsageAccount account, double agePoints) {
        return agePoints >= OVERDUE_POINTS ? 0 : account.penalty(now);
    }

    private double agePoints(Ticket ticket, UsageAccount account, long time) {
        long since = Math.max(ticket.readyTime(), account.record().getServedTime());
        return ageing.isZero() ? 0 : (double) Math.max(0, time - since) / ageing.toMillis();
    }
}
