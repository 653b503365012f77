package io.berth.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;

class DamageTest {
    private static final String SAMPLE = "gpus=[12, 3] name=a";

    @Example
    void seedAlwaysGivesTheSameInputs() {
        assertThat(inputs(1)).isEqualTo(inputs(1)).isNotEqualTo(inputs(2));
    }

    @Example
    void inputsAreWholeCutFloodedAndOutOfRange() {
        assertThat(inputs(1))
                .contains(SAMPLE, "gpus=[", "gpus=[2147483648, 3] name=a")
                .anyMatch(input -> input.length() > Damage.FLOOD_BYTES);
    }

    private static List<String> inputs(long seed) {
        return Damage.toText(SAMPLE).generator(1).stream(new Random(seed))
                .limit(5000)
                .map(input -> input.value())
                .toList();
    }
}
