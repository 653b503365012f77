package io.berth.runner.macos;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.runner.posix.PosixCommand;
import io.berth.testing.Damage;
import java.nio.charset.StandardCharsets;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class StructuresFuzzTest {
    @Property(seed = "1")
    void markIsOneOfTheStringsThatAProcessHas(@ForAll("arguments") byte[] strings) {
        String mark = Structures.mark(strings);

        assertThat(mark).doesNotContain("\0");
        assertThat(mark.isEmpty()
                        || new String(strings, StandardCharsets.ISO_8859_1)
                                .contains("\0" + PosixCommand.MARK_PREFIX + mark))
                .isTrue();
    }

    @Provide
    Arbitrary<byte[]> arguments() {
        return Damage.toBytes("\1\0\0\0/bin/x\0\0\0x\0A=b\0" + PosixCommand.MARK_PREFIX + "mark\0");
    }
}
