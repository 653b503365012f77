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
        Value bare = root.get(name)
                .filter(value -> value.content() instanceof Value.Scalar)
                .orElse(null);
        if (bare != null) {
            return new UserCap(OptionalInt.of(limit(bare)), Map.of());
        }
        Section section = root.section(name);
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
