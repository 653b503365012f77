package io.berth.store;

import io.berth.api.bus.ChangePage;
import io.berth.api.bus.ChangeQuery;
import io.berth.api.bus.FindJob;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.Revival;
import io.berth.api.bus.StatesOfJobs;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import io.berth.api.records.TokenRecord;
import io.berth.api.v1.JobState;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** Reads every committed job, ended or not, on a connection of its own so that it never delays a commit. Thread-safe. */
public final class History implements AutoCloseable {
    /** Of each state, in the order in which they interest someone who looks at an array. */
    private static final List<JobState> SAMPLED_STATES =
            List.of(JobState.FAILED, JobState.RUNNING, JobState.QUEUED, JobState.CANCELLED, JobState.COMPLETED);

    private static final int SAMPLED_TASKS_PER_STATE = 5;
    private static final int SAMPLED_TASKS = 10;

    /** A revived task is held in memory with its attempts and the ends of their logs. */
    private static final int REVIVED_BYTES = 32 << 20;

    private static final int REVIVED_TASKS = 100_000;

    private final Sql sql;
    private final JobRows rows;
    private final Listings listings;

    public History(DatabaseFile file) {
        this.sql = Sql.open(file, false);
        this.rows = new JobRows(sql);
        this.listings = new Listings(file);
    }

    public synchronized Optional<StoredJob> job(FindJob find) {
        return sql.transaction(() -> {
            Optional<JobRecord> job = rows.record(find.getTarget().getJob());
            if (job.isEmpty()) {
                return Optional.empty();
            }
            return Optional.of(job.get().getSpec().hasArray() ? array(job.get(), find) : rows.withTasks(job.get()));
        });
    }

    public synchronized StatesOfJobs states(List<Long> ids) {
        return sql.transaction(() -> {
            StatesOfJobs.Builder states = StatesOfJobs.newBuilder();
            for (long id : ids) {
                sql.numbers("SELECT state FROM jobs WHERE id = ?", id)
                        .forEach(state -> states.putByJobValue(id, state.intValue()));
            }
            return states.build();
        });
    }

    /** All that the job, or that one task, needs to run again. */
    public synchronized Optional<Revival> revival(JobRef target) {
        return sql.transaction(() -> {
            Optional<JobRecord> job = rows.record(target.getJob());
            if (job.isEmpty()) {
                return Optional.empty();
            }
            Revival.Builder revival = Revival.newBuilder().setDraft(rows.draft(job.get()));
            if (job.get().getSpec().getGang()) {
                // A gang runs again whole, its completed ranks too.
                revival.addAllTasks(rows.withTasks(job.get()).getTasksList());
            } else {
                addTasksThatEndedBadly(revival, target);
            }
            return Optional.of(revival.build());
        });
    }

    public synchronized Optional<StoredJob> jobWithKey(String owner, String key) {
        return sql.transaction(() -> first(sql.records(
                JobRecord.parser(), "SELECT record FROM jobs WHERE owner = ? AND submission_key = ?", owner, key)));
    }

    public Listings listings() {
        return listings;
    }

    public synchronized ChangePage changes(ChangeQuery query) {
        return sql.transaction(() -> new ChangedJobs(sql, rows).since(query));
    }

    public synchronized List<Long> endedBefore(long time, int limit) {
        return sql.transaction(
                () -> sql.numbers("SELECT id FROM jobs WHERE end_time < ? ORDER BY end_time LIMIT ?", time, limit));
    }

    /** Revoked or not. */
    public synchronized Optional<TokenRecord> token(String id) {
        return sql.transaction(
                () -> sql.records(TokenRecord.parser(), "SELECT record FROM tokens WHERE id = ?", id).stream()
                        .findFirst());
    }

    /** By id, the revoked ones too. */
    public synchronized List<TokenRecord> tokens() {
        return sql.transaction(() -> sql.records(TokenRecord.parser(), "SELECT record FROM tokens ORDER BY id"));
    }

    @Override
    public synchronized void close() {
        listings.close();
        sql.close();
    }

    private Optional<StoredJob> first(List<JobRecord> jobs) throws SQLException, IOException {
        return jobs.isEmpty() ? Optional.empty() : Optional.of(rows.withTasks(jobs.get(0)));
    }

    private StoredJob array(JobRecord job, FindJob find) throws SQLException, IOException {
        StoredJob.Builder stored = StoredJob.newBuilder().setJob(job);
        if (find.getTarget().hasTask()) {
            int index = find.getTarget().getTask();
            stored.addAllTasks(sql.records(
                    TaskRecord.parser(), "SELECT record FROM tasks WHERE job = ? AND task = ?", job.getId(), index));
            if (find.getDetail()) {
                stored.setListedCommand(rows.listedCommands(job).apply(index));
            }
        } else if (find.getDetail()) {
            for (JobState state : SAMPLED_STATES) {
                int room = Math.min(SAMPLED_TASKS_PER_STATE, SAMPLED_TASKS - stored.getTasksCount());
                stored.addAllTasks(sql.records(
                        TaskRecord.parser(),
                        "SELECT record FROM tasks WHERE job = ? AND state = ? ORDER BY task LIMIT ?",
                        job.getId(),
                        state.getNumber(),
                        room));
            }
        }
        return stored.build();
    }

    private void addTasksThatEndedBadly(Revival.Builder revival, JobRef target) throws SQLException, IOException {
        AtomicLong bytes = new AtomicLong();
        sql.forEachRow(
                "SELECT record FROM tasks WHERE job = ?1 AND state IN (?2, ?3) AND (?4 < 0 OR task = ?4) ORDER BY task",
                List.of(
                        target.getJob(),
                        JobState.FAILED_VALUE,
                        JobState.CANCELLED_VALUE,
                        target.hasTask() ? target.getTask() : -1),
                row -> {
                    revival.setMore(revival.getTasksCount() >= REVIVED_TASKS || bytes.get() > REVIVED_BYTES);
                    if (!revival.getMore()) {
                        byte[] task = row.getBytes(1);
                        bytes.addAndGet(task.length);
                        revival.addTasks(TaskRecord.parseFrom(task));
                    }
                    return !revival.getMore();
                });
    }
}
