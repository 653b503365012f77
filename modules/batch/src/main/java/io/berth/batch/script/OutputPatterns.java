package io.berth.batch.script;

import io.berth.api.bus.Launch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's patterns in the path of an output, such as {@code %x-%j.out}. */
public final class OutputPatterns {
    private static final Pattern SYMBOL = Pattern.compile("%([0-9]{0,9})(.)");
    private static final int WIDEST = 10;

    private OutputPatterns() {}

    /** A symbol that is unknown stays as it is. */
    public static String fill(String pattern, Launch launch, String node) {
        return SYMBOL.matcher(pattern).replaceAll(symbol -> {
            int width = symbol.group(1).isEmpty() ? 0 : Math.min(WIDEST, Integer.parseInt(symbol.group(1)));
            return Matcher.quoteReplacement(
                    switch (symbol.group(2)) {
                        case "j", "J" -> HostList.padded(BatchVariables.slurmJobId(launch), width);
                        case "A" -> HostList.padded(Long.toString(launch.getId().getJob()), width);
                        case "a" ->
                            HostList.padded(Integer.toString(launch.getId().getIndex()), width);
                        case "n", "t" -> HostList.padded("0", width);
                        case "N" -> node;
                        case "s" -> "batch";
                        case "u" -> launch.getOwner();
                        case "x" -> launch.getSpec().getName();
                        case "%" -> "%";
                        default -> symbol.group();
                    });
        });
    }

    static boolean differsByTask(String pattern) {
        return SYMBOL.matcher(pattern)
                .results()
                .anyMatch(symbol -> symbol.group(2).matches("[ajJ]"));
    }
}
