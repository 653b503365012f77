package io.berth.cli.output;

import java.util.List;
import java.util.StringJoiner;

/** Labelled lines, aligned. An empty value gets no line. */
public final class Fields {
    private static final int LABEL_WIDTH = 11;

    private final Terminal terminal;
    private final StringJoiner lines = new StringJoiner("\n");

    public Fields(Terminal terminal) {
        this.terminal = terminal;
    }

    public Fields add(String name, String value) {
        return add(name, value, Color.NONE);
    }

    Fields add(String name, String value, Color color) {
        if (!value.isEmpty()) {
            lines.add(label(name) + terminal.paint(color, Printable.line(value)));
        }
        return this;
    }

    Fields addBlock(String name, List<String> values) {
        String margin = label(name);
        for (String value : values) {
            lines.add((margin + Printable.line(value)).stripTrailing());
            margin = " ".repeat(LABEL_WIDTH);
        }
        return this;
    }

    public void print() {
        terminal.print(lines.toString());
    }

    private static String label(String name) {
        return name + ":" + " ".repeat(LABEL_WIDTH - name.length() - 1);
    }
}
