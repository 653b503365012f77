package io.berth.store;

import com.google.protobuf.ByteString;
import io.berth.api.JobStates;
import io.berth.api.bus.DiskState;
import io.berth.api.bus.Tombstone;
import io.berth.api.records.Changes;
import io.berth.api.records.CommandList;
import io.berth.api.records.Environment;
import io.berth.api.records.JobRecord;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.ScheduleRecord;
import io.berth.api.records.TaskRecord;
import io.berth.api.records.TokenRecord;
import io.berth.api.records.UsageRecord;
import io.berth.store.Table.Column;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The database's format. A row is a protobuf record, the number of the batch that last wrote it, and copies of the
 * fields that queries need. docs/storage.md describes it.
 */
final class Schema {
    /** "BRTH", in the header of every database that Berth makes. */
    static final int APPLICATION_ID = 0x42525448;

    static final int FORMAT_VERSION = 1;

    static final Table<Tombstone> TOMBSTONES =
            new Table<>("tombstones", Tombstone.parser(), changes -> List.of(), "record", List.of());

    /**
     * A table listed here is created, written by batches and copied to disks that are behind. Tombstones are first,
     * because a row that remains from the same batch was written after them.
     */
    static final List<Table<?>> TABLES = List.of(
            TOMBSTONES,
            new Table<>(
                    "jobs",
                    JobRecord.parser(),
                    Changes::getJobsList,
                    "id",
                    List.of(
                            integer("id", JobRecord::getId),
                            integer("state", JobRecord::getStateValue),
                            new Column<JobRecord>("end_time", "INTEGER", Schema::endTime),
                            text("owner", JobRecord::getOwner),
                            text("user", JobRecord::getUser),
                            new Column<JobRecord>("submission_key", "TEXT", Schema::submissionKey),
                            new Column<JobRecord>("environment", "BLOB", Schema::environment))),
            new Table<>(
                    "tasks",
                    TaskRecord.parser(),
                    Changes::getTasksList,
                    "job, task",
                    List.of(
                            integer("job", TaskRecord::getJob),
                            integer("task", task -> Integer.toUnsignedLong(task.getIndex())),
                            integer("state", TaskRecord::getStateValue))),
            new Table<>(
                    "command_lists",
                    CommandList.parser(),
                    Changes::getCommandListsList,
                    "job",
                    List.of(integer("job", CommandList::getJob))),
            new Table<>(
                    "environments",
                    Environment.parser(),
                    Changes::getEnvironmentsList,
                    "digest",
                    List.of(blob("digest", Environment::getDigest))),
            new Table<>(
                    "usages",
                    UsageRecord.parser(),
                    Changes::getUsagesList,
                    "user",
                    List.of(text("user", UsageRecord::getUser))),
            new Table<>(
                    "schedules",
                    ScheduleRecord.parser(),
                    Changes::getSchedulesList,
                    "name",
                    List.of(text("name", Schema::scheduleName))),
            new Table<>(
                    "nodes",
                    NodeRecord.parser(),
                    Changes::getNodesList,
                    "name",
                    List.of(text("name", NodeRecord::getName))),
            new Table<>(
                    "tokens",
                    TokenRecord.parser(),
                    Changes::getTokensList,
                    "id",
                    List.of(text("id", TokenRecord::getId))));

    private static final List<String> OTHER_STATEMENTS = List.of(
            "CREATE INDEX jobs_by_end_time ON jobs (end_time)",
            "CREATE INDEX jobs_by_key ON jobs (owner, submission_key) WHERE submission_key IS NOT NULL",
            "CREATE INDEX jobs_by_environment ON jobs (environment) WHERE environment IS NOT NULL",
            "CREATE INDEX tasks_by_state ON tasks (job, state, task)",
            """
            CREATE TABLE disk (
                id TEXT NOT NULL, role TEXT NOT NULL, cluster TEXT NOT NULL, next_job_id INTEGER NOT NULL,
                masters INTEGER, founding BLOB, promised_epoch INTEGER NOT NULL DEFAULT 0,
                applied_batch INTEGER NOT NULL DEFAULT 0, forgotten_batch INTEGER NOT NULL DEFAULT 0)""",
            "CREATE TABLE pending (epoch INTEGER NOT NULL, record BLOB NOT NULL)",
            "CREATE TABLE staged (position INTEGER PRIMARY KEY, record BLOB NOT NULL)");

    private Schema() {}

    static Table<?> table(String name) throws IOException {
        for (Table<?> table : TABLES) {
            if (table.name().equals(name)) {
                return table;
            }
        }
        throw new IOException("another master sent rows of the table '" + name + "', which this release lacks");
    }

    static void create(Connection connection, long firstJobId, boolean founder) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            for (Table<?> table : TABLES) {
                for (String sql : table.definition()) {
                    statement.execute(sql);
                }
            }
            for (String sql : OTHER_STATEMENTS) {
                statement.execute(sql);
            }
            statement.execute("PRAGMA application_id = " + APPLICATION_ID);
            statement.execute("PRAGMA user_version = " + FORMAT_VERSION);
        }
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO disk (id, role, cluster, next_job_id) VALUES (?, ?, ?, ?)")) {
            String id = UUID.randomUUID().toString();
            insert.setString(1, id);
            insert.setString(2, (founder ? DiskState.Role.FOUNDER : DiskState.Role.BLANK).name());
            insert.setString(3, founder ? id : "");
            insert.setLong(4, firstJobId);
            insert.executeUpdate();
        }
        connection.commit();
        connection.setAutoCommit(true);
    }

    private static <T> Column<T> integer(String name, Function<T, Number> value) {
        return new Column<>(name, "INTEGER NOT NULL", value::apply);
    }

    private static <T> Column<T> text(String name, Function<T, String> value) {
        return new Column<>(name, "TEXT NOT NULL", value::apply);
    }

    private static <T> Column<T> blob(String name, Function<T, ByteString> value) {
        return new Column<>(name, "BLOB NOT NULL", record -> value.apply(record).toByteArray());
    }

    private static @Nullable Long endTime(JobRecord job) {
        return JobStates.hasEnded(job.getState()) ? job.getEndTime() : null;
    }

    private static @Nullable String submissionKey(JobRecord job) {
        return job.getSubmissionKey().isEmpty() ? null : job.getSubmissionKey();
    }

    private static byte @Nullable [] environment(JobRecord job) {
        ByteString digest = job.getSpec().getEnvironmentDigest();
        return digest.isEmpty() ? null : digest.toByteArray();
    }

    private static String scheduleName(ScheduleRecord schedule) {
        return schedule.getDraft().getJob().getSpec().getName();
    }
}
