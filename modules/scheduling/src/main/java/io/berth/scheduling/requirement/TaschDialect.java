package io.berth.scheduling.requirement;

import dev.cel.common.values.NullValue;
import io.berth.api.v1.Ad;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The ad as Tasch's requirements see it: a map whose numbers are doubles and whose empty lists are null. It serves only
 * the texts that the typed ad must refuse for that reason, such as {@code ad["os"]} or {@code ad.total_memory_mb / 1024.0}.
 */
final class TaschDialect {
    /** With every field and many GPUs, so that only a faulty text fails on it. */
    static final Ad SAMPLE = Ad.newBuilder()
            .addAllGpuModels(Collections.nCopies(64, ""))
            .addAllGpuMemoryMb(Collections.nCopies(64, 1))
            .build();

    private static final Pattern SIGNS = Pattern.compile(
            "found no matching overload for '[^']*' applied to '[^']*\\b(berth\\.v1\\.Ad|null|double)\\b[^']*'.*");

    private TaschDialect() {}

    /** Whether this complaint of the type checker may be about the dialect, and not about a mistake. */
    static boolean explains(String complaint) {
        return SIGNS.matcher(complaint).matches();
    }

    static Map<String, Object> view(Ad ad) {
        Map<String, Object> fields = new HashMap<>();
        Ad.getDescriptor()
                .getFields()
                .forEach(field -> fields.put(
                        field.getName(), field.isMapField() ? ad.getLabelsMap() : asDecoded(ad.getField(field))));
        return fields;
    }

    private static Object asDecoded(Object value) {
        if (value instanceof List<?> items) {
            return items.isEmpty()
                    ? NullValue.NULL_VALUE
                    : items.stream().map(TaschDialect::asDecoded).toList();
        }
        return value instanceof Number number ? (Object) number.doubleValue() : value;
    }
}
