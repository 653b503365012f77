package io.berth.store;

import static java.util.stream.Collectors.joining;

import io.berth.api.bus.JobQuery;
import io.berth.api.bus.StoredJobs;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Reads every committed job, ended or not, on a connection of its own so that it never delays a commit. Thread-safe. */
public final class History implements AutoCloseable {
    private static final String FILTER = "(?1 = '' OR user = ?1) AND (?2 = '' OR instr(?2, state) > 0)";

    private final Sql sql;

    public History(DatabaseFile file) {
        this.sql = Sql.open(file, false);
    }

    public synchronized Optional<StoredJob> job(long id) {
        return sql.transaction(
                () -> first(sql.records(JobRecord.parser(), "SELECT record FROM jobs WHERE id = ?", id)));
    }

    public synchronized Optional<StoredJob> jobWithKey(String owner, String key) {
        return sql.transaction(() -> first(sql.records(
                JobRecord.parser(), "SELECT record FROM jobs WHERE owner = ? AND submission_key = ?", owner, key)));
    }

    /** By increasing id. */
    public synchronized StoredJobs jobs(JobQuery query) {
        // Each state is one digit, so the set of them can be a single parameter.
        String states = query.getStatesValueList().stream().map(String::valueOf).collect(joining(","));
        boolean recent = query.getLastEnded() > 0;
        String scope = recent
                ? "id IN (SELECT id FROM jobs WHERE end_time IS NOT NULL AND " + FILTER
                        + " ORDER BY end_time DESC, id DESC LIMIT ?4)"
                : FILTER;
        List<?> values = recent
                ? List.of(query.getUser(), states, query.getAfterId(), query.getLastEnded())
                : List.of(query.getUser(), states, query.getAfterId());
        return sql.transaction(() -> {
            Page page = new Page(query.getLimit());
            sql.forEachRow(
                    "SELECT record FROM jobs WHERE " + scope + " AND id > ?3 ORDER BY id",
                    values,
                    row -> page.offer(withTasks(JobRecord.parseFrom(row.getBytes(1)))));
            return page.build();
        });
    }

    public synchronized List<Long> endedBefore(long time, int limit) {
        return sql.transaction(
                () -> sql.numbers("SELECT id FROM jobs WHERE end_time < ? ORDER BY end_time LIMIT ?", time, limit));
    }

    @Override
    public synchronized void close() {
        sql.close();
    }

    private Optional<StoredJob> first(List<JobRecord> jobs) throws SQLException, IOException {
        return jobs.isEmpty() ? Optional.empty() : Optional.of(withTasks(jobs.get(0)));
    }

    private StoredJob withTasks(JobRecord job) throws SQLException, IOException {
        return StoredJob.newBuilder()
                .setJob(job)
                .addAllTasks(sql.records(
                        TaskRecord.parser(), "SELECT record FROM tasks WHERE job = ? ORDER BY task", job.getId()))
                .build();
    }
}
