package io.berth.cli.completion;

import java.util.List;

/** A page in the man macros. All that it is given is text: none of it can become a request or an escape. */
final class Roff {
    private final StringBuilder page = new StringBuilder();

    /** With no date, so that every build writes the same page. */
    Roff(String title) {
        page.append(".TH ").append(escape(title)).append(" 1 \"\" Berth \"Berth Manual\"\n.nh\n.ad l\n");
    }

    Roff section(String heading) {
        page.append(".SH ").append(heading).append('\n');
        return this;
    }

    Roff text(String text) {
        return line(code(escape(text)));
    }

    /** What is typed as it stands, in bold, and then what stands for something else, in italics. */
    Roff usage(String literal, String placeholder) {
        return line("\\fB" + escape(literal) + "\\fR"
                + (placeholder.isEmpty()
                        ? ""
                        : (literal.isEmpty() ? "" : " ") + "\\fI" + escape(placeholder) + "\\fR"));
    }

    Roff item(String literal, String placeholder, String meaning) {
        page.append(".TP\n");
        return usage(literal, placeholder).text(meaning);
    }

    Roff item(String literal, String meaning) {
        return item(literal, "", meaning);
    }

    Roff lineBreak() {
        page.append(".br\n");
        return this;
    }

    Roff verbatim(List<String> lines) {
        page.append(".EX\n");
        lines.forEach(line -> line(escape(line)));
        page.append(".EE\n");
        return this;
    }

    Roff references(List<String> pages) {
        return line(String.join(
                ",\n",
                pages.stream().map(name -> "\\fB" + escape(name) + "\\fR(1)").toList()));
    }

    private Roff line(String roff) {
        page.append(roff.startsWith(".") ? "\\&" : "").append(roff).append('\n');
        return this;
    }

    /** Help puts commands between backticks. */
    private static String code(String roff) {
        return roff.replaceAll("\\\\\\(ga(.+?)\\\\\\(ga", "\\\\fB$1\\\\fR");
    }

    /** Left alone, quotes, hyphens and tildes would be typeset, and an example could not be pasted into a shell. */
    private static String escape(String text) {
        StringBuilder roff = new StringBuilder();
        text.codePoints()
                .forEach(character -> roff.append(
                        switch (character) {
                            case '\\' -> "\\e";
                            case '-' -> "\\-";
                            case '\'' -> "\\(aq";
                            case '"' -> "\\(dq";
                            case '`' -> "\\(ga";
                            case '~' -> "\\(ti";
                            case '^' -> "\\(ha";
                            case '\n' -> " ";
                            default ->
                                character < 128 ? Character.toString(character) : "\\[u%04X]".formatted(character);
                        }));
        return roff.toString();
    }

    @Override
    public String toString() {
        return page.toString();
    }
}
