package io.berth.store;

import com.google.common.primitives.Longs;
import io.berth.api.JobFilter;
import java.util.List;

/**
 * The ids of the live jobs that one reader of a list has yet to come to. The maps have no order, so without these each
 * page would sort all their keys again. One thread at a time may use it.
 */
public final class IdsAhead {
    /** Less memory than a page takes, since a reader may stall. */
    static final int KEPT = 20_000;

    private List<Long> ids = List.of();
    private boolean whole;

    /** They are in the list's order. */
    void keep(List<Long> remaining) {
        whole = remaining.size() <= KEPT;
        ids = Longs.asList(Longs.toArray(whole ? remaining : remaining.subList(0, KEPT)));
    }

    /** Those that come after the query's last page. */
    List<Long> remaining(JobFilter filter) {
        while (!ids.isEmpty() && !filter.isAhead(ids.get(0))) {
            ids = ids.subList(1, ids.size());
        }
        return ids;
    }

    /** Whether there were no more than these. */
    boolean isWhole() {
        return whole;
    }
}
