package io.berth.config;

import java.util.List;
import java.util.regex.Pattern;

/**
 * What a site needs in every batch job that Berth submits. Each text is one line, and empty if it was not given.
 *
 * @param directives each as it would follow {@code #SBATCH} or {@code #PBS}
 */
public record BatchSite(String queue, String account, List<String> directives) {
    private static final Pattern WORD = Pattern.compile("[\\w@.,:/+][\\w@.,:/+-]{0,255}");
    private static final Pattern DIRECTIVE = Pattern.compile("(#(SBATCH|PBS)\\s+)?-\\P{Cntrl}{1,1000}");

    public BatchSite {
        directives = List.copyOf(directives);
    }

    static BatchSite read(Section fields) {
        return new BatchSite(
                fields.get("queue", "partition", value -> value.matching(WORD, "a queue's name"))
                        .orElse(""),
                fields.get("account", value -> value.matching(WORD, "an account's name"))
                        .orElse(""),
                fields.get("directives", list -> list.each(BatchSite::directive))
                        .orNone()
                        .orElse(List.of()));
    }

    private static String directive(Value value) {
        return value.matching(DIRECTIVE, "a list of options, each on one line, such as [--qos=long]")
                .replaceFirst("^#\\w+\\s+", "");
    }
}
