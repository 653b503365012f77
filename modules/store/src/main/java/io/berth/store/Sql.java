package io.berth.store;

import com.google.protobuf.Parser;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One connection with its prepared statements. Not thread-safe. */
final class Sql implements AutoCloseable {
    interface Work<T> {
        T run() throws SQLException, IOException;
    }

    interface RowVisitor {
        /** Returns whether to go on. */
        boolean visit(ResultSet row) throws SQLException, IOException;
    }

    private final DatabaseFile file;
    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();

    Sql(DatabaseFile file, Connection connection) {
        this.file = file;
        this.connection = connection;
    }

    static Sql open(DatabaseFile file, boolean writable) {
        return open(file, writable ? file::connectToWrite : file::connectToRead);
    }

    static Sql open(DatabaseFile file, Work<Connection> connect) {
        try {
            return new Sql(file, connect.run());
        } catch (SQLException | IOException failure) {
            throw file.explain(failure);
        }
    }

    /** All of the work or none of it; for a reader, one consistent view. */
    <T> T transaction(Work<T> work) {
        try {
            update("BEGIN");
            T result = work.run();
            update("COMMIT");
            return result;
        } catch (SQLException | IOException failure) {
            abandon(failure);
            throw file.explain(failure);
        } catch (RuntimeException failure) {
            abandon(failure);
            throw failure;
        }
    }

    /** A power cut may undo it, whole, until the next synced transaction, which makes all before it durable too. */
    <T> T unsyncedTransaction(Work<T> work) {
        setSynchronous("NORMAL");
        try {
            return transaction(work);
        } finally {
            setSynchronous("FULL");
        }
    }

    void update(String sql, @Nullable Object... values) throws SQLException {
        prepare(sql, values).executeUpdate();
    }

    void forEachRow(String sql, List<?> values, RowVisitor visitor) throws SQLException, IOException {
        try (ResultSet rows = prepare(sql, values.toArray()).executeQuery()) {
            boolean more = true;
            while (more && rows.next()) {
                more = visitor.visit(rows);
            }
        }
    }

    /** The first column of each row, as a protobuf record. */
    <T> List<T> records(Parser<T> parser, String sql, Object... values) throws SQLException, IOException {
        List<T> records = new ArrayList<>();
        forEachRow(sql, List.of(values), row -> records.add(parser.parseFrom(row.getBytes(1))));
        return records;
    }

    List<Long> numbers(String sql, Object... values) throws SQLException, IOException {
        List<Long> numbers = new ArrayList<>();
        forEachRow(sql, List.of(values), row -> numbers.add(row.getLong(1)));
        return numbers;
    }

    /** For a query that always has one row. */
    long number(String sql, Object... values) throws SQLException, IOException {
        return numbers(sql, values).get(0);
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException failure) {
            throw file.explain(failure);
        }
    }

    /** Never from the cache, since SQLite acts on this pragma when it is prepared. */
    private void setSynchronous(String mode) {
        try (Statement statement = connection.createStatement()) {
            statement.execute("PRAGMA synchronous = " + mode);
        } catch (SQLException failure) {
            // Whatever the cause, going on could leave later commits unsynced.
            throw file.unusable(failure);
        }
    }

    private PreparedStatement prepare(String sql, @Nullable Object[] values) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    private void abandon(Exception cause) {
        try {
            // The driver finalizes a statement that failed, so none of them can be trusted again.
            for (PreparedStatement statement : statements.values()) {
                statement.close();
            }
        } catch (SQLException failure) {
            cause.addSuppressed(failure);
        }
        statements.clear();
        try (PreparedStatement rollback = connection.prepareStatement("ROLLBACK")) {
            rollback.executeUpdate();
        } catch (SQLException alreadyRolledBack) {
            cause.addSuppressed(alreadyRolledBack);
        }
    }
}
