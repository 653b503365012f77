package io.berth.hardware;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A part of a tool's XML or JSON report. Names match in any letter case, which tools change between releases, and what
 * is not there reads as empty.
 *
 * @param name empty for an item of a JSON array
 */
record Element(String name, String text, List<Element> children) {
    static final Element MISSING = new Element("", "", List.of());

    // Where they have no value, tools write words such as "N/A", "[N/A]" and "Unknown Error".
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,18})(\\.\\d+)? ?(Mi?B|%|°?C)?");

    /** The first child of that name, then the first of its own with the next. */
    Element at(String... path) {
        Element element = this;
        for (String step : path) {
            element = element.all(step).findFirst().orElse(MISSING);
        }
        return element;
    }

    Stream<Element> all(String childName) {
        return children.stream().filter(child -> child.name.equalsIgnoreCase(childName));
    }

    String text(String... path) {
        return at(path).text;
    }

    boolean exists() {
        return !equals(MISSING);
    }

    /** Itself and everything beneath it. */
    Stream<Element> walk() {
        return Stream.concat(Stream.of(this), children.stream().flatMap(Element::walk));
    }

    /** Without its unit or fraction. */
    OptionalInt number(String... path) {
        return at(path).quantity(0);
    }

    /** Of the first of these children that holds one. */
    OptionalInt firstNumber(String... names) {
        return Arrays.stream(names)
                .map(this::number)
                .flatMapToInt(OptionalInt::stream)
                .findFirst();
    }

    /** Of a count of bytes. */
    OptionalInt mebibytes(String... path) {
        return at(path).quantity(20);
    }

    private OptionalInt quantity(int shift) {
        Matcher quantity = QUANTITY.matcher(text);
        if (!quantity.matches()) {
            return OptionalInt.empty();
        }
        long value = Long.parseLong(quantity.group(1)) >> shift;
        return value > Integer.MAX_VALUE ? OptionalInt.empty() : OptionalInt.of((int) value);
    }
}
