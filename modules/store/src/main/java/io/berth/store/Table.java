package io.berth.store;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.berth.api.records.Changes;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A replicated table of one kind of record. Every column but the batch number follows from the record. */
final class Table<T extends MessageLite> {
    record Column<T>(String name, String type, Function<T, @Nullable Object> value) {}

    private final String name;
    private final Parser<T> parser;
    private final Function<Changes, List<T>> inBatch;
    private final String key;
    private final List<Column<T>> columns;
    private final String insert;

    Table(String name, Parser<T> parser, Function<Changes, List<T>> inBatch, String key, List<Column<T>> columns) {
        this.name = name;
        this.parser = parser;
        this.inBatch = inBatch;
        this.key = key;
        this.columns = columns;
        this.insert = "INSERT OR REPLACE INTO " + name + " VALUES (" + "?, ".repeat(columns.size()) + "?, ?)";
    }

    String name() {
        return name;
    }

    List<String> definition() {
        String own = columns.stream()
                .map(column -> column.name() + " " + column.type() + ", ")
                .collect(joining());
        return List.of(
                "CREATE TABLE " + name + " (" + own + "batch INTEGER NOT NULL, record BLOB NOT NULL, PRIMARY KEY ("
                        + key + "))",
                "CREATE INDEX " + name + "_by_batch ON " + name + " (batch)");
    }

    void writeAll(Sql sql, Changes changes, long batch) throws SQLException {
        for (T record : inBatch.apply(changes)) {
            insert(sql, record, batch);
        }
    }

    void write(Sql sql, ByteString record, long batch) throws SQLException, IOException {
        insert(sql, parser.parseFrom(record), batch);
    }

    private void insert(Sql sql, T record, long batch) throws SQLException {
        @Nullable Object[] values = new Object[columns.size() + 2];
        for (int i = 0; i < columns.size(); i++) {
            values[i] = columns.get(i).value().apply(record);
        }
        values[columns.size()] = batch;
        values[columns.size() + 1] = record.toByteArray();
        sql.update(insert, values);
    }
}
