package io.berth.hardware;

import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Writes PCI addresses in one form, {@code 0000:3b:00.0}. Tools differ in the width and case of the digits. */
final class PciAddress {
    static final Pattern FORM =
            Pattern.compile("(\\p{XDigit}{1,8}):(\\p{XDigit}{1,2}):(\\p{XDigit}{1,2})\\.(\\p{XDigit})");

    /** Only the domain varies in length. */
    static final Comparator<String> BUS_ORDER =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    private PciAddress() {}

    /** The first in the text; empty if there is none. */
    static String in(String text) {
        Matcher address = FORM.matcher(text);
        if (!address.find()) {
            return "";
        }
        return "%04x:%02x:%02x.%x"
                .formatted(IntStream.rangeClosed(1, 4)
                        .mapToObj(group -> Long.parseLong(address.group(group), 16))
                        .toArray());
    }
}
