package io.berth.store;

import io.berth.api.bus.DiskReply;
import io.berth.api.bus.DiskReply.Refusal;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.DiskState;
import io.berth.api.bus.DiskState.Role;
import io.berth.api.bus.Founding;
import io.berth.api.records.Changes;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A master's disk. Each request is one transaction, and a vote is synced before its reply. It blocks, and one thread
 * makes all the calls.
 */
public final class Disk implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Disk.class);

    /** More than the 1000 pages after which SQLite checkpoints and starts its log over. */
    private static final int LOG_RESERVE_BYTES = 5 << 20;

    private final Sql sql;
    private final int masters;
    private final Rows rows;
    private final PageWriter incoming;

    /** As the last request left it, unless that failed. */
    private @Nullable DiskState lastState;

    public Disk(DatabaseFile file, int masters) {
        this(Sql.open(file, true), masters);
        try {
            for (long recorded :
                    sql.transaction(() -> sql.numbers("SELECT masters FROM disk WHERE masters != ?", masters))) {
                throw file.otherMasterCount(recorded, masters);
            }
            reserveLogSpace();
        } catch (StoreException failure) {
            sql.close();
            throw failure;
        }
    }

    Disk(Sql sql, int masters) {
        this.sql = sql;
        this.masters = masters;
        this.rows = new Rows(sql);
        this.incoming = new PageWriter(sql, rows);
    }

    /** Throws {@link StoreException} if the disk is full, which leaves it as it was, or cannot be trusted any more */
    public DiskReply handle(DiskRequest request) {
        DiskState before = lastState;
        lastState = null;
        Sql.Work<DiskReply> work = () -> answer(request, before == null ? state() : before)
                .setState(state())
                .build();
        try {
            DiskReply reply = needsSync(request) ? sql.transaction(work) : sql.unsyncedTransaction(work);
            lastState = reply.getState();
            return reply;
        } catch (RuntimeException failure) {
            incoming.abandon();
            throw failure;
        }
    }

    @Override
    public void close() {
        sql.close();
    }

    /** Settling that is undone leaves the batch pending, as it was when it was voted for. A copy starts over. */
    static boolean needsSync(DiskRequest request) {
        return !request.hasSettle()
                && !(request.hasWriteRows() && !request.getWriteRows().getPage().getLast());
    }

    private DiskReply.Builder answer(DiskRequest request, DiskState state) throws SQLException, IOException {
        Refusal refusal = DiskStates.refusal(state, request);
        boolean votes = refusal == Refusal.NONE;
        boolean blank = refusal == Refusal.NOT_A_VOTER && DiskStates.isBlank(state);
        boolean founds = refusal == Refusal.NOT_A_VOTER
                && DiskStates.isGrowing(state)
                && state.getCluster().equals(request.getCluster());
        return switch (request.getActionCase()) {
            case INSPECT -> reply(Refusal.NONE);
            case CLAIM -> votes ? claim(request.getEpoch(), state) : reply(refusal);
            case ACCEPT -> reply(votes ? accept(request.getEpoch(), request.getAccept(), state) : refusal);
            case SETTLE -> reply(votes || refusal == Refusal.NEWER_EPOCH ? settle(request, state) : refusal);
            case LOAD -> votes ? reply(Refusal.NONE).setChanges(rows.liveRecords()) : reply(refusal);
            case READ_ROWS -> votes || founds ? readRows(request.getReadRows(), state) : reply(refusal);
            case WRITE_ROWS -> reply(votes || blank ? incoming.write(request, state) : refusal);
            case FOUND -> reply(founds ? found(request.getFound(), state) : refusal);
            case ADMIT -> reply(blank ? admit(request, state) : refusal);
            case ACTION_NOT_SET -> reply(Refusal.OUT_OF_STEP);
        };
    }

    private DiskReply.Builder claim(long epoch, DiskState state) throws SQLException, IOException {
        if (epoch <= state.getPromisedEpoch()) {
            return reply(Refusal.NEWER_EPOCH);
        }
        promise(epoch);
        return state.getPendingEpoch() == 0
                ? reply(Refusal.NONE)
                : reply(Refusal.NONE).setChanges(pending());
    }

    private Refusal accept(long epoch, DiskRequest.Accept accept, DiskState state) throws SQLException, IOException {
        long first = accept.getFirstBatch();
        if (first > DiskStates.lastHeld(state, epoch) + 1) {
            return Refusal.OUT_OF_STEP;
        }
        promise(epoch);
        long applied = applyPending(epoch, first - 1, state);
        List<Changes> batches = accept.getBatchesList();
        long last = first + batches.size() - 1;
        for (long number = applied + 1; number <= last; number++) {
            Changes changes = batches.get((int) (number - first));
            sql.update("DELETE FROM pending");
            // One master is its own majority.
            if (number < last || masters == 1) {
                rows.apply(changes, number);
            } else {
                sql.update("INSERT INTO pending VALUES (?, ?)", epoch, changes.toByteArray());
            }
        }
        return Refusal.NONE;
    }

    private Refusal settle(DiskRequest request, DiskState state) throws SQLException, IOException {
        applyPending(request.getEpoch(), request.getSettle().getCommittedBatch(), state);
        rows.dropTombstonesUpTo(request.getSettle().getAppliedByAll());
        return Refusal.NONE;
    }

    /** Another epoch may have committed something else under the same number. Returns the last batch applied. */
    private long applyPending(long epoch, long committed, DiskState state) throws SQLException, IOException {
        long held = DiskStates.lastHeld(state, epoch);
        if (held == state.getAppliedBatch() || held > committed) {
            return state.getAppliedBatch();
        }
        rows.apply(pending(), held);
        sql.update("DELETE FROM pending");
        return held;
    }

    private DiskReply.Builder readRows(DiskRequest.ReadRows read, DiskState state) throws SQLException, IOException {
        return new PageReader(sql, rows)
                .read(read, state)
                .map(page -> reply(Refusal.NONE).setPage(page))
                .orElseGet(() -> reply(Refusal.OUT_OF_STEP));
    }

    private Refusal found(Founding founding, DiskState state) throws SQLException {
        if (founding.getBatch() != state.getAppliedBatch()) {
            return Refusal.OUT_OF_STEP;
        }
        sql.update(
                "UPDATE disk SET role = ?, masters = ?, founding = ?",
                Role.VOTER.name(),
                masters,
                founding.toByteArray());
        return Refusal.NONE;
    }

    private Refusal admit(DiskRequest request, DiskState state) throws SQLException {
        DiskRequest.Admit admit = request.getAdmit();
        if (!admit.getDisk().equals(state.getId())
                || !DiskStates.hasCopied(state, request.getCluster(), admit.getBatch())) {
            return Refusal.OUT_OF_STEP;
        }
        promise(request.getEpoch());
        sql.update("UPDATE disk SET role = ?, masters = ?", Role.VOTER.name(), masters);
        return Refusal.NONE;
    }

    private void promise(long epoch) throws SQLException {
        sql.update("UPDATE disk SET promised_epoch = ?1 WHERE promised_epoch < ?1", epoch);
    }

    private Changes pending() throws SQLException, IOException {
        return sql.records(Changes.parser(), "SELECT record FROM pending").get(0);
    }

    private DiskState state() throws SQLException, IOException {
        DiskState.Builder state = DiskState.newBuilder().setMasters(masters);
        sql.forEachRow(
                "SELECT id, role, cluster, promised_epoch, applied_batch, (SELECT epoch FROM pending), founding FROM disk",
                List.of(),
                row -> {
                    state.setId(row.getString(1))
                            .setRole(Role.valueOf(row.getString(2)))
                            .setCluster(row.getString(3))
                            .setPromisedEpoch(row.getLong(4))
                            .setAppliedBatch(row.getLong(5))
                            .setPendingEpoch(row.getLong(6));
                    byte[] founding = row.getBytes(7);
                    if (founding != null) {
                        state.setFounding(Founding.parseFrom(founding));
                    }
                    return false;
                });
        return state.build();
    }

    private static DiskReply.Builder reply(Refusal refusal) {
        return DiskReply.newBuilder().setRefusal(refusal);
    }

    /**
     * Grows the write-ahead log to its working size. SQLite then overwrites it in place, so that on a full disk the
     * job that filled it can still be cancelled.
     */
    private void reserveLogSpace() {
        try {
            sql.transaction(() -> {
                sql.update("DELETE FROM staged");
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
