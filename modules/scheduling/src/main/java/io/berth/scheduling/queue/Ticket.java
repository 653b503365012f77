package io.berth.scheduling.queue;

import java.util.Comparator;

/** A job's entry in the queue. */
public record Ticket(long job, String user, int priority, long readyTime, Shape shape) {
    /** The order of one user's jobs of one priority, whatever the time and the usage. */
    static final Comparator<Ticket> OLDEST_FIRST = (one, other) -> one.readyTime != other.readyTime
            ? Long.compare(one.readyTime, other.readyTime)
            : Long.compare(one.job, other.job);
}
