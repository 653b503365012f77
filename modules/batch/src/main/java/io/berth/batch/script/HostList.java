package io.berth.batch.script;

import io.berth.api.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's lists of hosts, such as {@code gpu[01-03,7],login}. */
public final class HostList {
    private static final int MOST_HOSTS = 65_536;
    private static final Pattern BRACKETS = Pattern.compile("([^\\[\\]]*)\\[([0-9,-]+)](.*)");

    private HostList() {}

    /** Throws an {@link IllegalArgumentException} with what was expected. */
    public static List<String> expand(String list) {
        List<String> hosts = new ArrayList<>();
        for (String item : list.split("[,\\s](?![0-9,-]*])", -1)) {
            if (!item.isEmpty()) {
                expand(item, hosts);
            }
        }
        return hosts;
    }

    private static void expand(String item, List<String> hosts) {
        if (hosts.size() == MOST_HOSTS || item.length() > Limits.REQUIREMENT_CHARACTERS) {
            throw Values.expected("a shorter list of hosts", item);
        }
        if (!item.contains("[") && !item.contains("]")) {
            hosts.add(item);
            return;
        }
        Matcher parts = BRACKETS.matcher(item);
        if (!parts.matches()) {
            throw Values.expected("hosts such as gpu[01-04],gpu7", item);
        }
        for (String range : parts.group(2).split(",", -1)) {
            String[] ends = range.split("-", 2);
            int first = Values.number(ends[0], 0, Limits.HIGHEST_TASK_INDEX);
            int last = Values.number(ends[ends.length - 1], first, Limits.HIGHEST_TASK_INDEX);
            for (int number = first; number <= last; number++) {
                expand(parts.group(1) + padded(Integer.toString(number), ends[0].length()) + parts.group(3), hosts);
            }
        }
    }

    static String padded(String digits, int width) {
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }
}
