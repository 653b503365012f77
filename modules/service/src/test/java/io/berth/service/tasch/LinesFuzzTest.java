package io.berth.service.tasch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.berth.testing.Damage;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class LinesFuzzTest {
    @Property(seed = "1")
    void linesAreBoundedLoseNothingAndDoNotDependOnHowTheBytesArrive(
            @ForAll("logs") String log, @ForAll Random random) {
        ByteString bytes = ByteString.copyFromUtf8(log);

        List<String> lines = linesOf(bytes, random.nextInt(bytes.size() + 1));

        assertThat(lines).isEqualTo(linesOf(bytes, 0)).allMatch(line -> line.length() <= Lines.LONGEST_BYTES + 1);
        assertThat(String.join("", lines)).isEqualTo(log.replaceAll("[\r\n]", ""));
    }

    @Provide
    Arbitrary<String> logs() {
        return Damage.toText("one\r\n\n\u20ac\u20ac\u20ac\n\r10%\r\r20%\n\ud83d\ude00 open");
    }

    private static List<String> linesOf(ByteString bytes, int cut) {
        Lines lines = new Lines();
        return Stream.of(lines.add(bytes.substring(0, cut)), lines.add(bytes.substring(cut)), lines.flush())
                .flatMap(List::stream)
                .toList();
    }
}
