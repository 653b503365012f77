package io.berth.store;

import io.berth.api.bus.DiskReply;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.DiskState;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;

/** The real {@link Disk} on SQLite in memory, where a power cut can undo what was not synced. */
final class MemoryDisk implements AutoCloseable {
    private final DatabaseFile nameInErrors;
    private SQLiteConnection connection;
    private Sql sql;
    private Disk disk;
    private byte @Nullable [] asLastSynced;

    MemoryDisk(DatabaseFile nameInErrors, int masters, boolean founder) {
        this.nameInErrors = nameInErrors;
        try {
            connection = connect();
            Schema.create(connection, 1, founder);
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
        sql = new Sql(nameInErrors, connection);
        disk = new Disk(sql, masters);
    }

    DiskReply handle(DiskRequest request) {
        try {
            boolean synced = Disk.needsSync(request);
            if (!synced && asLastSynced == null) {
                asLastSynced = connection.serialize("main");
            }
            long changesBefore = connection.getDatabase().total_changes();
            DiskReply reply = disk.handle(request);
            if (synced && connection.getDatabase().total_changes() > changesBefore) {
                asLastSynced = null;
            }
            return reply;
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    DiskState state() {
        return disk.handle(Records.INSPECT).getState();
    }

    Sql sql() {
        return sql;
    }

    void restart(int masters, boolean afterPowerCut) {
        if (afterPowerCut && asLastSynced != null) {
            sql.close();
            try {
                connection = connect();
                connection.deserialize("main", asLastSynced);
            } catch (SQLException failure) {
                throw new IllegalStateException(failure);
            }
            sql = new Sql(nameInErrors, connection);
        }
        asLastSynced = null;
        disk = new Disk(sql, masters);
    }

    @Override
    public void close() {
        sql.close();
    }

    private static SQLiteConnection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite::memory:?jdbc.get_generated_keys=false")
                .unwrap(SQLiteConnection.class);
    }
}
