package io.berth.store;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import io.berth.api.JobFilter;
import io.berth.api.JobStates;
import io.berth.api.bus.JobQuery;
import io.berth.api.bus.StoredJobs;
import io.berth.api.bus.TaskQuery;
import io.berth.api.records.JobDraft;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/** The reads that can be long, on a connection of their own so that they never delay a token's check. Thread-safe. */
public final class Listings {
    /** So that a search which finds nothing lets the next reader in within a fraction of a second. */
    private static final int SEARCHED_PER_PAGE = 20_000;

    private static final String FILTER = "(?1 = '' OR user = ?1) AND (?2 = '' OR instr(?2, state) > 0)";

    private final Sql sql;
    private final JobRows rows;

    Listings(DatabaseFile file) {
        this.sql = Sql.open(file, false);
        this.rows = new JobRows(sql);
    }

    public synchronized StoredJobs jobs(JobQuery query) {
        return sql.transaction(() -> readJobs(query));
    }

    /** Empty if there is no such job, as for {@link #draft}. */
    public synchronized Optional<StoredJobs> tasks(TaskQuery query) {
        return sql.transaction(() -> {
            Optional<JobRecord> job = rows.record(query.getJob());
            return job.isEmpty() ? Optional.empty() : Optional.of(readTasks(job.get(), query));
        });
    }

    public synchronized Optional<JobDraft> draft(long id) {
        return sql.transaction(() -> {
            Optional<JobRecord> job = rows.record(id);
            return job.isEmpty() ? Optional.empty() : Optional.of(rows.draft(job.get()));
        });
    }

    synchronized void close() {
        sql.close();
    }

    private StoredJobs readJobs(JobQuery query) throws SQLException, IOException {
        Page page = new Page(query.getLimit());
        JobFilter filter = new JobFilter(query);
        if (query.getIdsCount() > 0) {
            for (long id : query.getIdsList()) {
                Optional<JobRecord> job = rows.record(id).filter(filter);
                if (job.isPresent() && !page.offer(rows.withTasks(job.get()))) {
                    break;
                }
            }
            return page.build();
        }
        long after = query.getNewestFirst() && query.getAfterId() == 0 ? Long.MAX_VALUE : query.getAfterId();
        AtomicInteger searched = new AtomicInteger();
        sql.forEachRow(
                "SELECT record FROM jobs WHERE " + scope(query)
                        + (query.getNewestFirst() ? " AND id < ?3 ORDER BY id DESC" : " AND id > ?3 ORDER BY id"),
                List.of(query.getUser(), digits(query.getStatesValueList()), after),
                row -> {
                    JobRecord job = JobRecord.parseFrom(row.getBytes(1));
                    if (filter.test(job)) {
                        return page.offer(rows.withTasks(job));
                    }
                    page.passOver(job.getId());
                    return searched.incrementAndGet() < SEARCHED_PER_PAGE || page.cut();
                });
        return page.build();
    }

    private StoredJobs readTasks(JobRecord job, TaskQuery query) throws SQLException, IOException {
        Page page = new Page(query.getLimit());
        IntFunction<ByteString> commands = rows.listedCommands(job);
        // A part for each state, which SQLite merges from its index, so that a rare state costs no pass over the array.
        String part = "SELECT record, task FROM tasks WHERE job = ?1 AND task >= ?2";
        String parts = query.getStatesCount() == 0
                ? part
                : query.getStatesValueList().stream()
                        .distinct()
                        .sorted()
                        .map(state -> part + " AND state = " + state)
                        .collect(joining(" UNION ALL "));
        sql.forEachRow(parts + " ORDER BY task", List.of(job.getId(), query.getFirstIndex()), row -> {
            TaskRecord task = TaskRecord.parseFrom(row.getBytes(1));
            return page.offer(StoredJob.newBuilder()
                    .setJob(job)
                    .addTasks(task)
                    .setListedCommand(commands.apply(task.getIndex()))
                    .build());
        });
        return page.build();
    }

    private static String scope(JobQuery query) {
        if (query.getLastEnded() > 0) {
            return "id IN (SELECT id FROM jobs WHERE end_time IS NOT NULL AND " + FILTER
                    + " ORDER BY end_time DESC, id DESC LIMIT " + query.getLastEnded() + ")";
        }
        // The index on end_time spares a list of live jobs the whole history.
        boolean live =
                query.getStatesCount() > 0 && query.getStatesList().stream().noneMatch(JobStates::hasEnded);
        return live ? "end_time IS NULL AND " + FILTER : FILTER;
    }

    /** Each state is one digit, so the set of them can be a single parameter. */
    private static String digits(List<Integer> states) {
        return states.stream().map(String::valueOf).collect(joining(","));
    }
}
