package io.berth.config;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One setting, for people to see.
 *
 * @param names its dotted key, and then any other that it is read by
 * @param value as it could be written, with {@code ***} for what may be a secret; empty if there is none, or none yet
 */
public record Setting(List<String> names, Optional<String> value, Origin origin) {
    public Setting {
        names = List.copyOf(names);
    }

    public String key() {
        return names.get(0);
    }

    /** Whether that is its key or a section that holds it, in any letter case. */
    public boolean isUnder(String key) {
        String section = (key + ".").toLowerCase(Locale.ROOT);
        return names.stream()
                .anyMatch(name -> (name + ".").toLowerCase(Locale.ROOT).startsWith(section));
    }
}
