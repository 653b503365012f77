package io.berth.batch.script;

import io.berth.api.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's lists of hosts, such as {@code gpu[01-03,7],login}. */
public final class HostList {
    private static final int MOST_HOSTS = 65_536;
    private static final int LONGEST_NAME = 255;
    private static final int MOST_BRACKETS = 8;

    /** Up to a comma or space that is outside brackets. */
    private static final Pattern ITEM = Pattern.compile("(?:[^,\\s\\[]++|\\[[^]]*+]?)++");

    private static final Pattern FORM =
            Pattern.compile("[^\\[\\]]*+(?:\\[[0-9,-]++][^\\[\\]]*+){0," + MOST_BRACKETS + "}+");

    private HostList() {}

    /** Throws an {@link IllegalArgumentException} with what was expected. */
    public static List<String> expand(String list) {
        List<String> hosts = new ArrayList<>();
        Matcher items = ITEM.matcher(list);
        while (items.find()) {
            hosts.addAll(expand(items.group(), MOST_HOSTS - hosts.size()));
        }
        return hosts;
    }

    private static List<String> expand(String item, int room) {
        if (!FORM.matcher(item).matches()) {
            throw Values.expected("hosts such as gpu[01-04],gpu7", item);
        }
        List<String> names = List.of("");
        // Plain text and the contents of brackets take turns.
        String[] parts = item.split("[\\[\\]]", -1);
        for (int at = 0; at < parts.length; at++) {
            List<String> endings = at % 2 == 0 ? List.of(parts[at]) : numbers(parts[at], room);
            List<String> longer = new ArrayList<>();
            for (String name : names) {
                for (String ending : endings) {
                    if (longer.size() == room || name.length() + ending.length() > LONGEST_NAME) {
                        throw Values.expected(
                                "at most " + MOST_HOSTS + " hosts, with names of up to " + LONGEST_NAME + " characters",
                                item);
                    }
                    longer.add(name + ending);
                }
            }
            names = longer;
        }
        return names;
    }

    /** Stops at one more than there is room for. */
    private static List<String> numbers(String ranges, int room) {
        List<String> numbers = new ArrayList<>();
        for (String range : ranges.split(",", -1)) {
            String[] ends = range.split("-", 2);
            int first = Values.number(ends[0], 0, Limits.HIGHEST_TASK_INDEX);
            int last = Values.number(ends[ends.length - 1], first, Limits.HIGHEST_TASK_INDEX);
            for (int number = first; number <= last && numbers.size() <= room; number++) {
                numbers.add(padded(Integer.toString(number), ends[0].length()));
            }
        }
        return numbers;
    }

    static String padded(String digits, int width) {
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }
}
