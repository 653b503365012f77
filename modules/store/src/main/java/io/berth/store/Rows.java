package io.berth.store;

import com.google.protobuf.ByteString;
import io.berth.api.JobStates;
import io.berth.api.records.Changes;
import io.berth.api.records.CommandList;
import io.berth.api.records.Environment;
import io.berth.api.records.JobRecord;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.ScheduleRecord;
import io.berth.api.records.TaskRecord;
import io.berth.api.records.TokenRecord;
import io.berth.api.records.UsageRecord;
import io.berth.api.v1.JobState;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Between records and rows. The caller holds the transaction. */
final class Rows {
    private final Sql sql;

    Rows(Sql sql) {
        this.sql = sql;
    }

    /** Node views are only published, so a batch of nothing else needs no sync. */
    static boolean anyIn(Changes changes) {
        return !changes.toBuilder().clearNodeViews().build().equals(Changes.getDefaultInstance());
    }

    void apply(Changes changes, long batch) throws SQLException, IOException {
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
        for (CommandList list : changes.getCommandListsList()) {
            sql.update(
                    "INSERT OR IGNORE INTO command_lists VALUES (?, ?, ?)", list.getJob(), batch, list.toByteArray());
        }
        for (UsageRecord usage : changes.getUsagesList()) {
            sql.update("INSERT OR REPLACE INTO usages VALUES (?, ?, ?)", usage.getUser(), batch, usage.toByteArray());
        }
        for (TokenRecord token : changes.getTokensList()) {
            sql.update("INSERT OR REPLACE INTO tokens VALUES (?, ?, ?)", token.getId(), batch, token.toByteArray());
        }
        applySchedules(changes, batch);
        for (long job : changes.getPurgedJobsList()) {
            purge(job);
        }
        sql.update(
                "UPDATE disk SET applied_batch = ?, next_job_id = max(next_job_id, ?)", batch, changes.getNextJobId());
    }

    /** Removals go first, since one batch may remove a schedule and make another of that name. */
    private void applySchedules(Changes changes, long batch) throws SQLException {
        for (String name : changes.getRemovedSchedulesList()) {
            sql.update("DELETE FROM schedules WHERE name = ?", name);
        }
        for (ScheduleRecord schedule : changes.getSchedulesList()) {
            String name = schedule.getDraft().getJob().getSpec().getName();
            sql.update("INSERT OR REPLACE INTO schedules VALUES (?, ?, ?)", name, batch, schedule.toByteArray());
        }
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
        sql.update("DELETE FROM command_lists WHERE job = ?", job);
        for (Object digest : digests) {
            sql.update(
                    "DELETE FROM environments WHERE digest = ?1 AND NOT EXISTS (SELECT 1 FROM jobs WHERE environment = ?1)",
                    digest);
        }
    }

    Changes liveRecords() throws SQLException, IOException {
        return Changes.newBuilder()
                .setNextJobId(disk("next_job_id"))
                .addAllNodes(sql.records(NodeRecord.parser(), "SELECT record FROM nodes ORDER BY name"))
                .addAllJobs(
                        sql.records(JobRecord.parser(), "SELECT record FROM jobs WHERE end_time IS NULL ORDER BY id"))
                .addAllTasks(sql.records(TaskRecord.parser(), """
                        SELECT tasks.record FROM jobs CROSS JOIN tasks ON tasks.job = jobs.id
                        WHERE jobs.end_time IS NULL AND tasks.state IN (?, ?) ORDER BY jobs.id, tasks.task""", JobState.QUEUED_VALUE, JobState.RUNNING_VALUE))
                .addAllCommandLists(sql.records(
                        CommandList.parser(),
                        "SELECT record FROM command_lists WHERE job IN (SELECT id FROM jobs WHERE end_time IS NULL)"))
                .addAllUsages(sql.records(UsageRecord.parser(), "SELECT record FROM usages ORDER BY user"))
                .addAllSchedules(sql.records(ScheduleRecord.parser(), "SELECT record FROM schedules ORDER BY name"))
                .addAllEnvironments(
                        sql.records(
                                Environment.parser(),
                                "SELECT record FROM environments WHERE digest IN (SELECT environment FROM jobs WHERE end_time IS NULL)"))
                .build();
    }

    long disk(String column) throws SQLException, IOException {
        return sql.numbers("SELECT " + column + " FROM disk").get(0);
    }
}
