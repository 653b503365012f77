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

    static List<DeclaredGpu> readAll(Value value, Section parent) {
        if (!(value.content() instanceof Value.Sequence list)) {
            return Collections.nCopies(
                    value.wholeNumber(MAX_COUNT, EXPECTED), new DeclaredGpu(DEFAULT_VENDOR, "", OptionalLong.empty()));
        }
        if (list.items().size() > MAX_COUNT) {
            throw value.refuse("a node can declare at most " + MAX_COUNT + " GPUs.");
        }
        return list.items().stream().map(item -> read(item, parent)).toList();
    }

    private static DeclaredGpu read(Value item, Section parent) {
        if (!(item.content() instanceof Value.Mapping)) {
            throw item.isNot("each GPU as {vendor: nvidia, model: A100, memory: 80G}");
        }
        Section fields = parent.item(item);
        return new DeclaredGpu(
                fields.get("vendor")
                        .map(value -> value.oneOf("nvidia", "amd", "intel", "apple", "qualcomm", "generic"))
                        .orElse(DEFAULT_VENDOR),
                fields.get("model").map(Value::text).orElse(""),
                fields.get("memory").stream().mapToLong(Settings::memory).findFirst());
    }
}
