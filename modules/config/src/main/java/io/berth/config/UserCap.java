package io.berth.config;

import java.util.Collections;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/** A limit on each user, with exceptions. */
public record UserCap(OptionalInt byDefault, Map<String, Integer> overrides) {
    public OptionalInt of(String user) {
        Integer override = overrides.get(user);
        return override == null ? byDefault : OptionalInt.of(override);
    }

    /** A number for everyone, or {@code {default: 8, override: {guest: 4}}}. */
    static UserCap read(Section root, String name) {
        Section section = root.sectionOrShorthand(name, "default");
        Map<String, Integer> overrides = new TreeMap<>();
        section.openMapping("override").forEach((user, value) -> overrides.put(user, limit(value)));
        return new UserCap(
                section.get("default").stream().mapToInt(UserCap::limit).findFirst(),
                Collections.unmodifiableMap(overrides));
    }

    private static int limit(Value value) {
        return value.wholeNumber(Integer.MAX_VALUE);
    }
}
