package io.berth.store;

import com.google.protobuf.UnsafeByteOperations;
import io.berth.api.bus.CopiedRow;
import io.berth.api.bus.CopyPosition;
import io.berth.api.bus.DiskRequest.ReadRows;
import io.berth.api.bus.DiskState;
import io.berth.api.bus.RowPage;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Gives out rows in the order of the batches that wrote them. A row that changes during a copy moves ahead of the
 * copy's position and is read again, so commits need not pause. The caller holds the transaction.
 */
final class PageReader {
    /** A page ends with the row that takes it past this. */
    static final int PAGE_BYTES = 4 << 20;

    private record Place(long batch, int table, long rowId) {}

    private static final Comparator<Place> ORDER = Comparator.comparingLong(Place::batch)
            .thenComparingInt(Place::table)
            .thenComparingLong(Place::rowId);

    private final Sql sql;
    private final Rows rows;

    PageReader(Sql sql, Rows rows) {
        this.sql = sql;
        this.rows = rows;
    }

    /** Empty if the copy cannot go on from that position, and must start over. */
    Optional<RowPage> read(ReadRows read, DiskState state) throws SQLException, IOException {
        long forgotten = rows.forgottenBatch();
        CopyPosition from =
                read.getFrom().getSource().isEmpty() ? start(read.getFrom(), state, forgotten) : read.getFrom();
        if (!from.getSource().equals(state.getId())
                || from.getSourceBatch() > state.getAppliedBatch()
                || from.getSinceBatch() < forgotten) {
            return Optional.empty();
        }
        RowPage.Builder page = RowPage.newBuilder()
                .setFrom(read.getFrom())
                .setNextJobId(rows.nextJobId())
                .setForgottenBatch(forgotten);
        CopyPosition.Builder next = from.toBuilder().setSourceBatch(state.getAppliedBatch());
        long bytes = 0;
        for (Place place : placesFrom(from, read.getMaxRows() + 1)) {
            if (page.getRowsCount() == read.getMaxRows() || bytes > PAGE_BYTES) {
                next.setBatch(place.batch()).setTable(place.table()).setRowId(place.rowId());
                return Optional.of(page.setNext(next).build());
            }
            CopiedRow row = rowAt(place);
            bytes += row.getSerializedSize();
            page.addRows(row);
        }
        return Optional.of(page.setNext(next).setLast(true).build());
    }

    /** A target that has missed deletions whose tombstones are gone can only be replaced whole. */
    private static CopyPosition start(CopyPosition wanted, DiskState state, long forgotten) {
        CopyPosition.Builder start = CopyPosition.newBuilder().setSource(state.getId());
        return wanted.getWhole() || wanted.getSinceBatch() < forgotten
                ? start.setWhole(true).setSinceBatch(state.getAppliedBatch()).build()
                : start.setSinceBatch(wanted.getSinceBatch())
                        .setBatch(wanted.getSinceBatch() + 1)
                        .build();
    }

    /** At least the first {@code count}, in order. */
    private List<Place> placesFrom(CopyPosition from, int count) throws SQLException, IOException {
        List<Place> places = new ArrayList<>();
        for (int index = 0; index < Schema.TABLES.size(); index++) {
            int table = index;
            String select =
                    "SELECT batch, rowid FROM " + Schema.TABLES.get(table).name();
            Sql.RowVisitor collect = row -> places.add(new Place(row.getLong(1), table, row.getLong(2)));
            if (table >= from.getTable()) {
                sql.forEachRow(
                        select + " WHERE batch = ? AND rowid >= ? ORDER BY rowid LIMIT ?",
                        List.of(from.getBatch(), table == from.getTable() ? from.getRowId() : 0, count),
                        collect);
            }
            sql.forEachRow(
                    select + " WHERE batch > ? ORDER BY batch, rowid LIMIT ?",
                    List.of(from.getBatch(), count),
                    collect);
        }
        places.sort(ORDER);
        return places;
    }

    private CopiedRow rowAt(Place place) throws SQLException, IOException {
        String table = Schema.TABLES.get(place.table()).name();
        CopiedRow.Builder copied = CopiedRow.newBuilder().setTable(table).setBatch(place.batch());
        sql.forEachRow("SELECT record FROM " + table + " WHERE rowid = ?", List.of(place.rowId()), row -> {
            copied.setRecord(UnsafeByteOperations.unsafeWrap(row.getBytes(1)));
            return false;
        });
        return copied.build();
    }
}
