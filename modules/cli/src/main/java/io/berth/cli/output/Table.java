package io.berth.cli.output;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * Aligned columns under exactly two header lines, one line to a row, with "-" for an empty cell so that scripts can
 * count words. Rows may come a page at a time; a column then only ever widens.
 */
public final class Table<T> {
    private static final String GAP = "  ";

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
        for (T row : rows) {
            for (Column<T> column : columns) {
                column.width = Math.max(column.width, Printable.width(column.cell(row)));
            }
        }
        StringJoiner lines = new StringJoiner("\n");
        if (!headerPrinted) {
            lines.add(line(column -> column.title, column -> Color.NONE));
            lines.add(line(column -> "-".repeat(ruleWidth(column)), column -> Color.NONE));
            headerPrinted = true;
        }
        for (T row : rows) {
            lines.add(line(column -> column.cell(row), column -> column.color.apply(row)));
        }
        if (lines.length() > 0) {
            terminal.print(lines.toString());
        }
    }

    /** The last column holds sentences, and a rule of their length would wrap. */
    private int ruleWidth(Column<T> column) {
        return columns.indexOf(column) == columns.size() - 1 ? column.title.length() : column.width;
    }

    private String line(Function<Column<T>, String> text, Function<Column<T>, Color> color) {
        StringJoiner line = new StringJoiner(GAP);
        for (Column<T> column : columns) {
            String cell = text.apply(column);
            line.add(terminal.paint(color.apply(column), cell) + " ".repeat(column.width - Printable.width(cell)));
        }
        return line.toString().stripTrailing();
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

        String cell(T row) {
            String value = text.apply(row);
            return value.isBlank() ? "-" : Printable.line(value);
        }
    }
}
