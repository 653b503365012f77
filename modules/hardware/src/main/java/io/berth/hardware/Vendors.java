package io.berth.hardware;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The vendors as an ad spells them. */
final class Vendors {
    static final String NVIDIA = "nvidia";
    static final String AMD = "amd";
    static final String INTEL = "intel";
    static final String APPLE = "apple";
    static final String QUALCOMM = "qualcomm";
    static final String GENERIC = "generic";

    /** The order in which a node numbers their cards. */
    static final List<String> ALL = List.of(NVIDIA, AMD, INTEL, APPLE, QUALCOMM, GENERIC);

    private static final Map<String, String> BY_BRAND = Map.of("geforce", NVIDIA, "radeon", AMD, "adreno", QUALCOMM);

    private Vendors() {}

    static String ofModel(String model) {
        return Arrays.stream(model.toLowerCase(Locale.ROOT).split("\\W+"))
                .map(word -> BY_BRAND.getOrDefault(word, word))
                .filter(ALL::contains)
                .findFirst()
                .orElse(GENERIC);
    }
}
