package io.berth.scheduling.queue;

import java.util.Comparator;

/** A job's place in the queue: lower priority numbers first, then older jobs. */
public record Ticket(long job, int priority, Shape shape) {
    public static final Comparator<Ticket> ORDER =
            Comparator.comparingInt(Ticket::priority).thenComparingLong(Ticket::job);
}
