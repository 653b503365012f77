package io.berth.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Aligned columns under exactly two header lines, one line to a row, with "-" for an empty cell so that scripts can
 * count words. Rows may come a page at a time; a column then only ever widens.
 */
public final class Table<T> {
    private static final int GAP = 2;

    private final Terminal terminal;
    private final List<Column<T>> columns = new ArrayList<>();
    private boolean headerPrinted;

    public Table(Terminal terminal) {
        this.terminal = terminal;
    }

    public Table<T> column(String title, Function<T, String> text) {
        return column(title, text, row -> Color.NONE);
    }

    Table<T> column(String title, Function<T, String> text, Function<T, Color> color) {
        columns.add(new Column<>(title, text, color));
        return this;
    }

    public void print(List<T> rows) {
        List<Cell[]> lines = new ArrayList<>(rows.size());
        for (T row : rows) {
            lines.add(measure(row));
        }
        StringBuilder text = new StringBuilder();
        if (!headerPrinted) {
            append(
                    text,
                    columns.stream()
                            .map(column -> Cell.of(column.title, Color.NONE))
                            .toArray(Cell[]::new));
            append(text, columns.stream().map(this::rule).toArray(Cell[]::new));
            headerPrinted = true;
        }
        for (Cell[] line : lines) {
            append(text, line);
        }
        terminal.writeStdout(text.toString().getBytes(UTF_8));
    }

    /** Widens the columns to fit. */
    private Cell[] measure(T row) {
        Cell[] cells = new Cell[columns.size()];
        for (int at = 0; at < cells.length; at++) {
            Column<T> column = columns.get(at);
            cells[at] = Cell.of(column.text.apply(row), column.color.apply(row));
            column.width = Math.max(column.width, cells[at].width());
        }
        return cells;
    }

    /** The last column holds sentences, and a rule of their length would wrap. */
    private Cell rule(Column<T> column) {
        int width = columns.indexOf(column) == columns.size() - 1 ? column.title.length() : column.width;
        return Cell.of("-".repeat(width), Color.NONE);
    }

    private void append(StringBuilder text, Cell[] line) {
        int last = line.length - 1;
        for (int at = 0; at < last; at++) {
            text.append(terminal.paint(line[at].color(), line[at].text()));
            for (int blanks = columns.get(at).width - line[at].width() + GAP; blanks > 0; blanks--) {
                text.append(' ');
            }
        }
        text.append(terminal.paint(line[last].color(), line[last].text().stripTrailing()))
                .append('\n');
    }

    private record Cell(String text, int width, Color color) {
        static Cell of(String value, Color color) {
            if (value.isBlank()) {
                return new Cell("-", 1, color);
            }
            if (Printable.isPlainAscii(value)) {
                return new Cell(value, value.length(), color);
            }
            String safe = Printable.line(value);
            return new Cell(safe, Printable.width(safe), color);
        }
    }

    private static final class Column<T> {
        final String title;
        final Function<T, String> text;
        final Function<T, Color> color;
        int width;

        Column(String title, Function<T, String> text, Function<T, Color> color) {
            this.title = title;
            this.text = text;
            this.color = color;
            this.width = title.length();
        }
    }
}
