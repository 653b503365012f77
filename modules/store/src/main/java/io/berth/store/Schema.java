package io.berth.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;

/**
 * The database's format. A row is a protobuf record, the number of the batch that last wrote it, and copies of the
 * fields that queries need. docs/storage.md describes it.
 */
final class Schema {
    /** "BRTH", in the header of every database that Berth makes. */
    static final int APPLICATION_ID = 0x42525448;

    static final int FORMAT_VERSION = 1;

    private static final List<String> STATEMENTS = List.of(
            """
            CREATE TABLE disk (
                id TEXT NOT NULL, promised_epoch INTEGER NOT NULL, applied_batch INTEGER NOT NULL,
                next_job_id INTEGER NOT NULL)""",
            """
            CREATE TABLE jobs (
                id INTEGER PRIMARY KEY, batch INTEGER NOT NULL, state INTEGER NOT NULL, end_time INTEGER,
                owner TEXT NOT NULL, user TEXT NOT NULL, submission_key TEXT, environment BLOB,
                record BLOB NOT NULL)""",
            "CREATE INDEX jobs_by_end_time ON jobs (end_time)",
            "CREATE INDEX jobs_by_key ON jobs (owner, submission_key) WHERE submission_key IS NOT NULL",
            "CREATE INDEX jobs_by_environment ON jobs (environment) WHERE environment IS NOT NULL",
            """
            CREATE TABLE tasks (
                job INTEGER NOT NULL, task INTEGER NOT NULL, batch INTEGER NOT NULL, state INTEGER NOT NULL,
                record BLOB NOT NULL, PRIMARY KEY (job, task))""",
            "CREATE INDEX tasks_by_state ON tasks (job, state, task)",
            "CREATE TABLE command_lists (job INTEGER PRIMARY KEY, batch INTEGER NOT NULL, record BLOB NOT NULL)",
            "CREATE TABLE tokens (id TEXT PRIMARY KEY, batch INTEGER NOT NULL, record BLOB NOT NULL)",
            "CREATE TABLE usages (user TEXT PRIMARY KEY, batch INTEGER NOT NULL, record BLOB NOT NULL)",
            "CREATE TABLE schedules (name TEXT PRIMARY KEY, batch INTEGER NOT NULL, record BLOB NOT NULL)",
            "CREATE TABLE environments (digest BLOB PRIMARY KEY, batch INTEGER NOT NULL, record BLOB NOT NULL)",
            "CREATE TABLE nodes (name TEXT PRIMARY KEY, batch INTEGER NOT NULL, record BLOB NOT NULL)");

    private Schema() {}

    static void create(Connection connection, long firstJobId) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            for (String sql : STATEMENTS) {
                statement.execute(sql);
            }
            statement.execute("INSERT INTO disk VALUES ('" + UUID.randomUUID() + "', 0, 0, " + firstJobId + ")");
            statement.execute("PRAGMA application_id = " + APPLICATION_ID);
            statement.execute("PRAGMA user_version = " + FORMAT_VERSION);
        }
        connection.commit();
    }
}
