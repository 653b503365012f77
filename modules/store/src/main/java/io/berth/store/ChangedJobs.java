package io.berth.store;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.ChangeCursor;
import io.berth.api.bus.ChangePage;
import io.berth.api.bus.ChangeQuery;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StoredJob;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Reads the jobs that have changed since a cursor, within the caller's transaction. Every row has the number of the batch
 * that last wrote it, so nothing is kept for a reader, however far behind it is.
 */
final class ChangedJobs {
    static final int PAGE_SIZE = 500;

    private static final Comparator<ChangeCursor> ORDER =
            Comparator.comparingLong(ChangeCursor::getBatch).thenComparingLong(ChangeCursor::getAfterJob);

    /** Without the plus, SQLite sorts every task after the cursor, and not only those of the batches that it needs. */
    static final List<String> SOURCES = List.of(
            "SELECT batch, id FROM jobs WHERE (batch, id) > (?, ?) ORDER BY batch, id LIMIT " + PAGE_SIZE,
            "SELECT DISTINCT batch, job FROM tasks WHERE (batch, job) > (?, ?) ORDER BY batch, +job LIMIT "
                    + PAGE_SIZE);

    private final Sql sql;
    private final JobRows rows;

    ChangedJobs(Sql sql, JobRows rows) {
        this.sql = sql;
        this.rows = rows;
    }

    ChangePage since(ChangeQuery query) throws SQLException, IOException {
        ChangeCursor present = cursor(sql.number("SELECT applied_batch FROM disk") + 1, 0);
        if (!query.hasFrom()) {
            return ChangePage.newBuilder().setNext(present).build();
        }
        if (ORDER.compare(query.getFrom(), present) > 0) {
            throw new BerthException(
                    ErrorCode.BAD_REQUEST,
                    "that cursor is ahead of this cluster's history. Watch again without resume.");
        }
        List<ChangeCursor> changes = changesAfter(query.getFrom());
        Page page = new Page(PAGE_SIZE);
        Set<Long> seen = new HashSet<>();
        int taken = 0;
        while (taken < changes.size() && offer(page, changes.get(taken).getAfterJob(), seen, query)) {
            taken++;
        }
        boolean more = changes.size() == PAGE_SIZE || taken < changes.size();
        return ChangePage.newBuilder()
                .addAllJobs(page.build().getJobsList())
                .setNext(more ? changes.get(taken - 1) : present)
                .setMore(more)
                .build();
    }

    /** A gang's rank or a plain job's attempt can change while its job's row does not. */
    private List<ChangeCursor> changesAfter(ChangeCursor from) throws SQLException, IOException {
        Set<ChangeCursor> changes = new TreeSet<>(ORDER);
        for (String source : SOURCES) {
            sql.forEachRow(source, List.of(from.getBatch(), from.getAfterJob()), row -> {
                changes.add(cursor(row.getLong(1), row.getLong(2)));
                return true;
            });
        }
        return changes.stream().limit(PAGE_SIZE).toList();
    }

    /** Returns false if the page is full. */
    private boolean offer(Page page, long id, Set<Long> seen, ChangeQuery query) throws SQLException, IOException {
        Optional<JobRecord> job = seen.add(id) ? rows.record(id) : Optional.empty();
        if (job.isEmpty()
                || !(query.getUser().isEmpty()
                        || query.getUser().equals(job.get().getUser()))) {
            return true;
        }
        return page.offer(
                query.getIdsOnly()
                        ? StoredJob.newBuilder()
                                .setJob(JobRecord.newBuilder().setId(id))
                                .build()
                        : rows.withTasks(job.get()));
    }

    private static ChangeCursor cursor(long batch, long afterJob) {
        return ChangeCursor.newBuilder().setBatch(batch).setAfterJob(afterJob).build();
    }
}
