package io.berth.config;

import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;

/**
 * A GPU that the configuration says is there.
 *
 * @param model empty if it was not given
 */
public record DeclaredGpu(String vendor, String model, OptionalLong memoryMb) {
    private static final int MAX_COUNT = 1024;
    private static final String DEFAULT_VENDOR = "nvidia";
    private static final String EXPECTED = "a count from 0 to " + MAX_COUNT + ", or a list of {vendor, model, memory}";

    /** The {@code gpus} of a node or a pilot. */
    static Reading<List<DeclaredGpu>> readAll(Section parent) {
        return parent.get("gpus", value -> countOrList(value, parent)).shownAs(gpus -> Integer.toString(gpus.size()));
    }

    private static List<DeclaredGpu> countOrList(Value value, Section parent) {
        if (!value.isList()) {
            return Collections.nCopies(
                    value.wholeNumber(MAX_COUNT, EXPECTED), new DeclaredGpu(DEFAULT_VENDOR, "", OptionalLong.empty()));
        }
        if (value.items().size() > MAX_COUNT) {
            throw value.refuse("a node can declare at most " + MAX_COUNT + " GPUs.");
        }
        return value.each(item -> read(item, parent));
    }

    private static DeclaredGpu read(Value item, Section parent) {
        Section fields = parent.item("gpus", item, "each GPU as {vendor: nvidia, model: A100, memory: 80G}");
        return new DeclaredGpu(
                fields.get("vendor", value -> value.oneOf("nvidia", "amd", "intel", "apple", "qualcomm", "generic"))
                        .orElse(DEFAULT_VENDOR),
                fields.get("model", Value::text).orElse(""),
                Settings.optional(Settings.memory(fields).orNone()));
    }
}
