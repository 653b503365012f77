package io.berth.config;

import java.util.Map;
import java.util.regex.Pattern;

/** The {@code labels} of a node, or of a pool's pilots. */
final class Labels {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9._/-]{1,128}");

    private Labels() {}

    static Map<String, String> read(Section parent) {
        return parent.openMapping("labels", (name, value) -> {
            if (!NAME.matcher(name).matches()) {
                throw new ConfigException(
                        value.origin() + ": labels: " + Quoting.quote(name)
                                + " is not a label's name. Write 'name: value', with up to 128 letters, digits and ._/- in the name.");
            }
            return value.text();
        });
    }
}
