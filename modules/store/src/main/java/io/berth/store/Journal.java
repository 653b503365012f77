package io.berth.store;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.JobStates;
import io.berth.api.bus.Batch;
import io.berth.api.records.Changes;
import io.berth.api.records.Environment;
import io.berth.api.records.JobRecord;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A master's disk. Each call is one synced transaction, and one thread makes them all.
 *
 * <p>With one master this disk is the majority: a batch that it holds is committed, and becomes rows at once.
 */
public final class Journal implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

    /** More than the 1000 pages after which SQLite checkpoints and starts its log over. */
    private static final int LOG_RESERVE_BYTES = 5 << 20;

    private final Sql sql;

    public Journal(DatabaseFile file) {
        this.sql = Sql.open(file, true);
        reserveLogSpace();
    }

    /** Claims the next epoch, which fences off every earlier leader, and returns it with the live records. */
    public Batch takeOver() {
        return sql.transaction(() -> {
            sql.update("UPDATE disk SET promised_epoch = promised_epoch + 1, applied_batch = applied_batch + 1");
            return Batch.newBuilder()
                    .setEpoch(disk("promised_epoch"))
                    .setChanges(liveRecords())
                    .build();
        });
    }

    public void commit(Batch batch) {
        sql.transaction(() -> {
            long promised = disk("promised_epoch");
            if (batch.getEpoch() != promised) {
                throw new BerthException(
                        ErrorCode.UNAVAILABLE,
                        "a batch of epoch " + batch.getEpoch() + " came after epoch " + promised
                                + " began. Try again.");
            }
            if (hasRows(batch.getChanges())) {
                apply(batch.getChanges(), disk("applied_batch") + 1);
            }
            return batch;
        });
    }

    @Override
    public void close() {
        sql.close();
    }

    private static boolean hasRows(Changes changes) {
        return changes.getJobsCount() > 0
                || changes.getTasksCount() > 0
                || changes.getNodesCount() > 0
                || changes.getRemovedNodesCount() > 0
                || changes.getPurgedJobsCount() > 0;
    }

    private void apply(Changes changes, long batch) throws SQLException, IOException {
        for (Environment environment : changes.getEnvironmentsList()) {
            sql.update(
                    "INSERT OR IGNORE INTO environments VALUES (?, ?, ?)",
                    environment.getDigest().toByteArray(),
                    batch,
                    environment.toByteArray());
        }
        for (JobRecord job : changes.getJobsList()) {
            write(job, batch);
        }
        for (TaskRecord task : changes.getTasksList()) {
            sql.update(
                    "INSERT INTO tasks VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET batch = ?3, state = ?4, record = ?5",
                    task.getJob(),
                    Integer.toUnsignedLong(task.getIndex()),
                    batch,
                    task.getStateValue(),
                    task.toByteArray());
        }
        for (String name : changes.getRemovedNodesList()) {
            sql.update("DELETE FROM nodes WHERE name = ?", name);
        }
        for (NodeRecord node : changes.getNodesList()) {
            sql.update("INSERT OR REPLACE INTO nodes VALUES (?, ?, ?)", node.getName(), batch, node.toByteArray());
        }
        for (long job : changes.getPurgedJobsList()) {
            purge(job);
        }
        sql.update(
                "UPDATE disk SET applied_batch = ?, next_job_id = max(next_job_id, ?)", batch, changes.getNextJobId());
    }

    private void write(JobRecord job, long batch) throws SQLException {
        ByteString environment = job.getSpec().getEnvironmentDigest();
        sql.update(
                """
                INSERT INTO jobs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT DO UPDATE SET batch = ?2, state = ?3, end_time = ?4, record = ?9""",
                job.getId(),
                batch,
                job.getStateValue(),
                JobStates.hasEnded(job.getState()) ? job.getEndTime() : null,
                job.getOwner(),
                job.getUser(),
                job.getSubmissionKey().isEmpty() ? null : job.getSubmissionKey(),
                environment.isEmpty() ? null : environment.toByteArray(),
                job.toByteArray());
    }

    private void purge(long job) throws SQLException, IOException {
        List<byte[]> digests = new ArrayList<>();
        sql.forEachRow(
                "SELECT environment FROM jobs WHERE id = ? AND environment IS NOT NULL",
                List.of(job),
                row -> digests.add(row.getBytes(1)));
        sql.update("DELETE FROM jobs WHERE id = ?", job);
        sql.update("DELETE FROM tasks WHERE job = ?", job);
        for (Object digest : digests) {
            sql.update(
                    "DELETE FROM environments WHERE digest = ?1 AND NOT EXISTS (SELECT 1 FROM jobs WHERE environment = ?1)",
                    digest);
        }
    }

    private Changes liveRecords() throws SQLException, IOException {
        return Changes.newBuilder()
                .setNextJobId(disk("next_job_id"))
                .addAllNodes(sql.records(NodeRecord.parser(), "SELECT record FROM nodes ORDER BY name"))
                .addAllJobs(
                        sql.records(JobRecord.parser(), "SELECT record FROM jobs WHERE end_time IS NULL ORDER BY id"))
                .addAllTasks(sql.records(TaskRecord.parser(), """
                        SELECT tasks.record FROM jobs CROSS JOIN tasks ON tasks.job = jobs.id
                        WHERE jobs.end_time IS NULL AND tasks.state IN (?, ?) ORDER BY jobs.id, tasks.task""", JobState.QUEUED_VALUE, JobState.RUNNING_VALUE))
                .addAllEnvironments(
                        sql.records(
                                Environment.parser(),
                                "SELECT record FROM environments WHERE digest IN (SELECT environment FROM jobs WHERE end_time IS NULL)"))
                .build();
    }

    private long disk(String column) throws SQLException, IOException {
        return sql.numbers("SELECT " + column + " FROM disk").get(0);
    }

    /**
     * Grows the write-ahead log to its working size. SQLite then overwrites it in place, so that on a full disk the
     * job that filled it can still be cancelled.
     */
    private void reserveLogSpace() {
        try {
            sql.transaction(() -> {
                sql.update("CREATE TABLE IF NOT EXISTS ballast AS SELECT zeroblob(" + LOG_RESERVE_BYTES + ")");
                return true;
            });
            sql.transaction(() -> {
                sql.update("DROP TABLE ballast");
                return true;
            });
        } catch (StoreException failure) {
            if (!failure.isDiskFull()) {
                throw failure;
            }
            LOG.warn("No space is set aside for the database's log: {}", failure.getMessage());
        }
    }
}
