package io.berth.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
    private static final List<String> KNOWN = List.of("os", "name", "gpu_count", "cpu_cores", "architecture");

    @ParameterizedTest
    @CsvSource({"gpu_cout,gpu_count", "nmae,name", "OS,os", "cpuCores,cpu_cores", "arch,architecture", "colour,", "x,"})
    void suggestsOnlyWhatWasPlausiblyMeant(String typed, String meant) {
        assertThat(Spelling.nearest(typed, KNOWN).orElse(null)).isEqualTo(meant);
    }
}
