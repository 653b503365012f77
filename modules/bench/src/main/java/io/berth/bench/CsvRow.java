package io.berth.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** A row of a CSV file whose first line names its columns. */
record CsvRow(Path file, long line, CSVRecord values) {
    private static final String BYTE_ORDER_MARK = "^\\uFEFF";
    private static final CSVFormat FORMAT = CSVFormat.DEFAULT
            .builder()
            .setHeader()
            .setAllowMissingColumnNames(true)
            .setTrim(true)
            .get();

    /** Refuses a file that has no rows. */
    static <T> List<T> readAll(Path file, Function<CsvRow, T> reader) {
        List<T> rows = new ArrayList<>();
        try (CSVParser parser = CSVParser.parse(
                new String(Files.readAllBytes(file), UTF_8).replaceFirst(BYTE_ORDER_MARK, ""), FORMAT)) {
            for (CSVRecord values : parser) {
                rows.add(reader.apply(new CsvRow(file, parser.getCurrentLineNumber(), values)));
            }
        } catch (IOException failure) {
            throw TraceException.unreadable(file, failure);
        } catch (UncheckedIOException failure) {
            throw TraceException.unreadable(file, requireNonNull(failure.getCause()));
        }
        if (rows.isEmpty()) {
            throw new TraceException(file + " has no rows; expected a line of column names and then one for each row.");
        }
        return rows;
    }

    Field get(String column) {
        return find(column)
                .orElseThrow(() -> new TraceException(
                        file + " has no column '" + column + "'. Its first line must name the columns."));
    }

    Optional<Field> find(String column) {
        if (!values.isMapped(column)) {
            return Optional.empty();
        }
        if (!values.isSet(column)) {
            throw new TraceException(file + ":" + line + ": the row ends before the column '" + column + "'.");
        }
        return Optional.of(new Field(file, line, column, values.get(column)));
    }
}
