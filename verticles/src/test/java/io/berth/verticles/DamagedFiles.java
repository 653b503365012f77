package io.berth.verticles;

import java.util.Arrays;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** A good file with a few bytes overwritten, and perhaps cut short. */
public final class DamagedFiles {
    private DamagedFiles() {}

    public static Arbitrary<byte[]> of(byte[] good) {
        return Arbitraries.randomValue(random -> {
            byte[] bytes = good.clone();
            random.ints(random.nextInt(3), 0, bytes.length).forEach(place -> bytes[place] = (byte) random.nextInt());
            return random.nextBoolean() ? bytes : Arrays.copyOf(bytes, random.nextInt(bytes.length));
        });
    }
}
