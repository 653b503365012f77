package io.berth.runner.macos;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.runner.Damage;
import io.berth.runner.posix.PosixCommand;
import java.nio.charset.StandardCharsets;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class StructuresFuzzTest {
    @Property(seed = "1")
    void markIsOneOfTheStringsThatAProcessHas(@ForAll("arguments") String strings) {
        String mark = Structures.mark(strings.getBytes(StandardCharsets.ISO_8859_1));

        assertThat(mark).doesNotContain("\0");
        assertThat(mark.isEmpty() || strings.contains("\0" + PosixCommand.MARK_PREFIX + mark))
                .isTrue();
    }

    @Provide
    Arbitrary<String> arguments() {
        return Damage.to("\1\0\0\0/bin/x\0\0\0x\0A=b\0" + PosixCommand.MARK_PREFIX + "mark\0");
    }
}
