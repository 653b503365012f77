package io.berth.scheduling.queue;

import io.berth.scheduling.fairshare.UsageAccount;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Keeps the groups sorted by the best rank that each can reach within a few minutes, so that a walk ranks only those near
 * the front. It must be told when a group's first job changes, or its user's usage falls.
 */
final class GroupOrder {
    private static final long HORIZON_MS = 300_000;

    /** No job of the group is ranked better than the floor. */
    record Entry(double floor, Ticket first, UsageAccount account, Group group) implements Comparable<Entry> {
        @Override
        public int compareTo(Entry other) {
            return Ranking.compare(floor, first, other.floor, other.first);
        }
    }

    private final SortedSet<Entry> sorted = new TreeSet<>();
    private final Map<Group, Entry> entries = new HashMap<>();
    private final Set<Group> changed = new LinkedHashSet<>();
    private long validFrom;
    private long validUntil;

    /** It leaves the order be, since a walk may be under way. */
    void onChange(Group group) {
        if (!group.lines().isEmpty() || entries.containsKey(group)) {
            changed.add(group);
        } else {
            changed.remove(group);
        }
    }

    /** It spoils the last iterator. */
    Iterator<Entry> bestFirst(Ranking ranking) {
        if (ranking.now() < validFrom || ranking.now() > validUntil) {
            validUntil = ranking.now() + HORIZON_MS;
            changed.addAll(entries.keySet());
        }
        validFrom = ranking.now();
        // All go before any returns, or a job that has changed its priority could be there twice.
        for (Group group : changed) {
            Entry old = entries.remove(group);
            if (old != null) {
                sorted.remove(old);
            }
        }
        for (Iterator<Group> groups = changed.iterator(); groups.hasNext(); groups.remove()) {
            Group group = groups.next();
            if (!group.lines().isEmpty()) {
                Ticket first = group.lines().get(0).first();
                UsageAccount account = ranking.accounts().of(first.user());
                Entry entry = new Entry(ranking.floorUntil(validUntil, first, account), first, account, group);
                entries.put(group, entry);
                sorted.add(entry);
            }
        }
        return sorted.iterator();
    }
}
