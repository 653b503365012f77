package io.berth.store;

import io.berth.api.bus.CopiedRow;
import io.berth.api.bus.CopyPosition;
import io.berth.api.bus.DiskReply.Refusal;
import io.berth.api.bus.DiskRequest;
import io.berth.api.bus.DiskState;
import io.berth.api.bus.DiskState.Role;
import io.berth.api.bus.RowPage;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes in another disk's rows. Part of a copy is no state that ever existed, so pages are set aside until the last,
 * which installs them all at once. Only a disk with nothing to keep takes them straight into its tables, and it belongs
 * to no cluster until the last. The caller holds the transaction.
 */
final class PageWriter {
    private final Sql sql;
    private final Rows rows;

    /** Not stored, so that a copy starts over after a crash. */
    private @Nullable CopyPosition expected;

    PageWriter(Sql sql, Rows rows) {
        this.sql = sql;
        this.rows = rows;
    }

    Refusal write(DiskRequest request, DiskState state) throws SQLException, IOException {
        RowPage page = request.getWriteRows().getPage();
        boolean first = page.getFrom().getSource().isEmpty();
        boolean keepsRows = state.getCluster().equals(request.getCluster());
        if (!request.getWriteRows().getDisk().equals(state.getId())
                || !(first || (expected != null && expected.equals(page.getFrom())))
                || !(keepsRows
                        ? advances(page.getNext(), state)
                        : page.getNext().getWhole())) {
            return Refusal.OUT_OF_STEP;
        }
        if (first) {
            sql.update("DELETE FROM staged");
        }
        if (keepsRows) {
            stage(page);
        } else {
            fill(page, first);
        }
        if (page.getLast()) {
            finish(request, page);
        }
        expected = page.getLast() ? null : page.getNext();
        return Refusal.NONE;
    }

    /** For when the transaction of a page may have been rolled back. */
    void abandon() {
        expected = null;
    }

    private static boolean advances(CopyPosition copy, DiskState state) {
        return copy.getSourceBatch() > state.getAppliedBatch()
                && (copy.getWhole() || copy.getSinceBatch() == state.getAppliedBatch());
    }

    private void stage(RowPage page) throws SQLException, IOException {
        if (!page.getLast()) {
            for (CopiedRow row : page.getRowsList()) {
                sql.update("INSERT INTO staged (record) VALUES (?)", (Object) row.toByteArray());
            }
            return;
        }
        if (page.getNext().getWhole()) {
            rows.clear();
        }
        sql.forEachRow("SELECT record FROM staged ORDER BY position", List.of(), row -> {
            rows.install(CopiedRow.parseFrom(row.getBytes(1)));
            return true;
        });
        sql.update("DELETE FROM staged");
        install(page);
    }

    private void fill(RowPage page, boolean first) throws SQLException, IOException {
        if (first) {
            rows.clear();
            sql.update(
                    "UPDATE disk SET role = ?, cluster = '', promised_epoch = 0, applied_batch = 0, forgotten_batch = 0",
                    Role.BLANK.name());
        }
        install(page);
    }

    private void install(RowPage page) throws SQLException, IOException {
        for (CopiedRow row : page.getRowsList()) {
            rows.install(row);
        }
    }

    /** The promise keeps an older leader from taking these rows for its own batches of the same numbers. */
    private void finish(DiskRequest request, RowPage page) throws SQLException {
        sql.update("DELETE FROM pending");
        sql.update(
                """
                UPDATE disk SET cluster = ?, promised_epoch = max(promised_epoch, ?), applied_batch = ?,
                next_job_id = ?, forgotten_batch = max(forgotten_batch, ?)""",
                request.getCluster(),
                request.getEpoch(),
                page.getNext().getSourceBatch(),
                page.getNextJobId(),
                page.getForgottenBatch());
    }
}
