package io.berth.scheduling.placement;

import java.util.SortedSet;
import java.util.TreeSet;

/** The least few of all that it is shown. */
public final class Shortlist<T extends Comparable<T>> {
    private final int length;
    private final TreeSet<T> kept = new TreeSet<>();

    public Shortlist(int length) {
        this.length = length;
    }

    public boolean wouldTake(T candidate) {
        return !isFull() || candidate.compareTo(kept.last()) < 0;
    }

    public void offer(T candidate) {
        if (kept.add(candidate) && kept.size() > length) {
            kept.pollLast();
        }
    }

    public boolean isFull() {
        return kept.size() == length;
    }

    /** Least first. */
    public SortedSet<T> kept() {
        return kept;
    }
}
