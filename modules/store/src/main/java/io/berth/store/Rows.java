package io.berth.store;

import com.google.protobuf.ByteString;
import io.berth.api.bus.CopiedRow;
import io.berth.api.bus.Tombstone;
import io.berth.api.records.Changes;
import io.berth.api.records.CommandList;
import io.berth.api.records.Environment;
import io.berth.api.records.JobRecord;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.ScheduleRecord;
import io.berth.api.records.TaskRecord;
import io.berth.api.records.UsageRecord;
import io.berth.api.v1.JobState;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The committed records. The same batches give the same rows on every disk. The caller holds the transaction. */
final class Rows {
    private final Sql sql;

    Rows(Sql sql) {
        this.sql = sql;
    }

    /** Node views are only published. */
    static Changes storedPartOf(Changes changes) {
        return changes.toBuilder().clearNodeViews().build();
    }

    void apply(Changes changes, long batch) throws SQLException, IOException {
        // Removals go first, since one batch may remove a schedule and make another of that name.
        for (String name : changes.getRemovedNodesList()) {
            delete(Tombstone.newBuilder().setNode(name).build(), batch);
        }
        for (String name : changes.getRemovedSchedulesList()) {
            delete(Tombstone.newBuilder().setSchedule(name).build(), batch);
        }
        for (Table<?> table : Schema.TABLES) {
            table.writeAll(sql, changes, batch);
        }
        for (long job : changes.getPurgedJobsList()) {
            purge(job, batch);
        }
        sql.update(
                "UPDATE disk SET applied_batch = ?, next_job_id = max(next_job_id, ?)", batch, changes.getNextJobId());
    }

    /** Another disk's rows must come in the order in which {@link PageReader} gave them. */
    void install(CopiedRow row) throws SQLException, IOException {
        Table<?> table = Schema.table(row.getTable());
        if (table.equals(Schema.TOMBSTONES)) {
            delete(Tombstone.parseFrom(row.getRecord()), row.getBatch());
        } else {
            table.write(sql, row.getRecord(), row.getBatch());
        }
    }

    void clear() throws SQLException {
        for (Table<?> table : Schema.TABLES) {
            sql.update("DELETE FROM " + table.name());
        }
    }

    /** Writes nothing if there are none. */
    void dropTombstonesUpTo(long batch) throws SQLException, IOException {
        for (long newest :
                sql.numbers("SELECT batch FROM tombstones WHERE batch <= ? ORDER BY batch DESC LIMIT 1", batch)) {
            sql.update("DELETE FROM tombstones WHERE batch <= ?", newest);
            sql.update("UPDATE disk SET forgotten_batch = max(forgotten_batch, ?)", newest);
        }
    }

    /** The newest batch whose tombstones are gone. */
    long forgottenBatch() throws SQLException, IOException {
        return sql.number("SELECT forgotten_batch FROM disk");
    }

    long appliedBatch() throws SQLException, IOException {
        return sql.number("SELECT applied_batch FROM disk");
    }

    long nextJobId() throws SQLException, IOException {
        return sql.number("SELECT next_job_id FROM disk");
    }

    Changes liveRecords() throws SQLException, IOException {
        return Changes.newBuilder()
                .setNextJobId(nextJobId())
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

    private void purge(long job, long batch) throws SQLException, IOException {
        List<byte[]> unshared = new ArrayList<>();
        sql.forEachRow("""
                SELECT environment FROM jobs AS purged WHERE id = ?1 AND environment IS NOT NULL
                AND NOT EXISTS (SELECT 1 FROM jobs WHERE environment = purged.environment AND id != ?1)""", List.of(job), row -> unshared.add(row.getBytes(1)));
        delete(Tombstone.newBuilder().setJob(job).build(), batch);
        for (byte[] digest : unshared) {
            delete(
                    Tombstone.newBuilder()
                            .setEnvironment(ByteString.copyFrom(digest))
                            .build(),
                    batch);
        }
    }

    private void delete(Tombstone tombstone, long batch) throws SQLException, IOException {
        switch (tombstone.getDeletedCase()) {
            case JOB -> {
                sql.update("DELETE FROM jobs WHERE id = ?", tombstone.getJob());
                sql.update("DELETE FROM tasks WHERE job = ?", tombstone.getJob());
                sql.update("DELETE FROM command_lists WHERE job = ?", tombstone.getJob());
            }
            case ENVIRONMENT ->
                sql.update("DELETE FROM environments WHERE digest = ?", (Object)
                        tombstone.getEnvironment().toByteArray());
            case NODE -> sql.update("DELETE FROM nodes WHERE name = ?", tombstone.getNode());
            case SCHEDULE -> sql.update("DELETE FROM schedules WHERE name = ?", tombstone.getSchedule());
            case DELETED_NOT_SET -> throw new IOException("a tombstone names nothing that this release stores");
        }
        Schema.TOMBSTONES.write(sql, tombstone.toByteString(), batch);
    }
}
