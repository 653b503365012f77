package io.berth.service.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.berth.testing.Damage;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PrefixedLinesFuzzTest {
    @Property(seed = "1")
    void everyLineNamesItsRankAndHoldsOnlyThatRanksBytes(@ForAll("outputs") byte[] output, @ForAll Random random) {
        PrefixedLines lines = new PrefixedLines(PrefixedLines.NOBODY);
        List<StringBuilder> written = List.of(new StringBuilder(), new StringBuilder());
        StringBuilder shown = new StringBuilder();
        for (int from = 0; from < output.length; ) {
            int arrived = from + 1 + random.nextInt(output.length - from);
            int complete = PrefixedLines.completeLength(Arrays.copyOfRange(output, from, arrived));
            int to = complete > 0 ? from + complete : output.length;
            int rank = random.nextInt(written.size());
            byte[] piece = Arrays.copyOfRange(output, from, to);
            written.get(rank).append(new String(piece, ISO_8859_1));
            shown.append(lines.add(rank, piece).toString(ISO_8859_1));
            from = to;
        }
        shown.append(lines.end(0).concat(lines.end(1)).toString(ISO_8859_1));

        List<StringBuilder> read = List.of(new StringBuilder(), new StringBuilder());
        for (String line : Splitter.onPattern("[\r\n]").omitEmptyStrings().split(shown)) {
            assertThat(line).matches("(?s)\\[[01]] .*");
            read.get(line.charAt(1) - '0').append(line.substring("[0] ".length()));
        }
        assertThat(read)
                .map(StringBuilder::toString)
                .isEqualTo(written.stream()
                        .map(text -> text.toString().replaceAll("[\r\n]", ""))
                        .toList());
        assertThat(lines.openRank()).isEmpty();
    }

    @Provide
    Arbitrary<byte[]> outputs() {
        return Damage.toBytes("one\r\n\ntwo\n\r10%\r20%\r\r30%\nopen");
    }
}
