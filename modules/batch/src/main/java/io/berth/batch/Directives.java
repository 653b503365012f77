package io.berth.batch;

import io.berth.config.BatchSite;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Collects the directives of a batch script. */
final class Directives {
    private final String marker;
    private final BatchSite site;
    private final List<String> own = new ArrayList<>();

    Directives(String marker, BatchSite site) {
        this.marker = marker;
        this.site = site;
    }

    Directives add(String directive) {
        own.add(directive);
        return this;
    }

    Directives addIf(boolean wanted, String directive) {
        return wanted ? add(directive) : this;
    }

    /** Some directives are refused beside a rival, where others are only overridden by it. */
    boolean siteHas(String regex) {
        return site.directives().stream().anyMatch(Pattern.compile(regex).asPredicate());
    }

    String text() {
        return Stream.concat(own.stream(), site.directives().stream())
                .map(directive -> marker + " " + directive + "\n")
                .collect(Collectors.joining());
    }
}
