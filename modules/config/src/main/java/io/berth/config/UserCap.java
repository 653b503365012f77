package io.berth.config;

import java.util.Map;
import java.util.OptionalInt;

/** A limit on each user, with exceptions. */
public record UserCap(OptionalInt byDefault, Map<String, Integer> overrides) {
    public OptionalInt of(String user) {
        Integer override = overrides.get(user);
        return override == null ? byDefault : OptionalInt.of(override);
    }

    /** A number for everyone, or {@code {default: 8, override: {guest: 4}}}. */
    static UserCap read(Section root, String name) {
        Section section = root.sectionOrShorthand(name, "default");
        return new UserCap(
                section.get("default", Value::wholeNumber)
                        .orNone()
                        .map(OptionalInt::of)
                        .orElse(OptionalInt.empty()),
                section.openMapping("override", (user, value) -> value.wholeNumber()));
    }
}
