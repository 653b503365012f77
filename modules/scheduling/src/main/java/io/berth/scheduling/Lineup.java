package io.berth.scheduling;

import com.google.common.base.Suppliers;
import io.berth.api.JobFilter;
import io.berth.api.bus.QueuePage;
import io.berth.api.bus.QueueQuery;
import io.berth.api.records.JobRecord;
import io.berth.api.v1.JobState;
import io.berth.scheduling.queue.Ranking;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The live jobs at one moment, in the order in which they are offered room. Making one only copies; it is immutable, so
 * another thread can do the sorting and searching.
 */
public final class Lineup {
    private record Entry(JobRecord job, Ranking.@Nullable Ranked rank) {}

    /** The position is 0 for a job that has no task ready to start. */
    private record Place(JobRecord job, int position) {
        /** Running jobs, then ready ones, then the rest. */
        int section() {
            return job.getState() == JobState.RUNNING ? 0 : position > 0 ? 1 : 2;
        }

        long withinSection() {
            return section() == 1 ? position : job.getId();
        }
    }

    private final int size;
    private final Supplier<List<Place>> places;

    Lineup(ClusterState state) {
        Ranking ranking = state.ranking();
        List<Entry> entries = state.jobs().stream()
                .map(job -> new Entry(job.record(), job.ticket == null ? null : ranking.rank(job.ticket)))
                .toList();
        this.size = entries.size();
        this.places = Suppliers.memoize(() -> inOrder(entries));
    }

    public int size() {
        return size;
    }

    public QueuePage page(QueueQuery query) {
        JobFilter filter = new JobFilter(query.getFilter());
        QueuePage.Builder page = QueuePage.newBuilder();
        int matches = 0;
        for (Place place : places.get()) {
            if (filter.test(place.job())
                    && matches++ >= Integer.toUnsignedLong(query.getOffset())
                    && page.getIdsCount() < query.getFilter().getLimit()) {
                page.addIds(place.job().getId()).putPositions(place.job().getId(), place.position());
            }
        }
        return page.setTotal(matches).build();
    }

    private static List<Place> inOrder(List<Entry> entries) {
        List<Entry> byRank = new ArrayList<>(entries);
        byRank.sort(Comparator.comparing(Entry::rank, Comparator.nullsLast(Comparator.naturalOrder())));
        List<Place> places = new ArrayList<>(byRank.size());
        byRank.forEach(entry -> places.add(new Place(entry.job(), entry.rank() == null ? 0 : places.size() + 1)));
        places.sort(Comparator.comparingInt(Place::section).thenComparingLong(Place::withinSection));
        return places;
    }
}
