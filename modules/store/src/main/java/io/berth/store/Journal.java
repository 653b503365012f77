package io.berth.store;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.Batch;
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
    private final Rows rows;

    public Journal(DatabaseFile file) {
        this.sql = Sql.open(file, true);
        this.rows = new Rows(sql);
        reserveLogSpace();
    }

    /** Claims the next epoch, which fences off every earlier leader, and returns it with the live records. */
    public Batch takeOver() {
        return sql.transaction(() -> {
            sql.update("UPDATE disk SET promised_epoch = promised_epoch + 1, applied_batch = applied_batch + 1");
            return Batch.newBuilder()
                    .setEpoch(rows.disk("promised_epoch"))
                    .setChanges(rows.liveRecords())
                    .build();
        });
    }

    public void commit(Batch batch) {
        sql.transaction(() -> {
            long promised = rows.disk("promised_epoch");
            if (batch.getEpoch() != promised) {
                throw new BerthException(
                        ErrorCode.UNAVAILABLE,
                        "a batch of epoch " + batch.getEpoch() + " came after epoch " + promised
                                + " began. Try again.");
            }
            if (Rows.anyIn(batch.getChanges())) {
                rows.apply(batch.getChanges(), rows.disk("applied_batch") + 1);
            }
            return batch;
        });
    }

    @Override
    public void close() {
        sql.close();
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
