package io.berth.service.tasch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LinesTest {
    private final Lines lines = new Lines();

    @Test
    void linesAreTheSameHoweverTheBytesArrive() {
        ByteString log = ByteString.copyFromUtf8("één\r\n\n\r10%\r99%\r\r\nopen");
        List<String> byteByByte = new ArrayList<>();

        for (int at = 0; at < log.size(); at++) {
            byteByByte.addAll(lines.add(log.substring(at, at + 1)));
        }

        assertThat(byteByByte).containsExactly("één", "", "10%", "99%").isEqualTo(new Lines().add(log));
        assertThat(lines.flush()).containsExactly("open");
        assertThat(lines.flush()).isEmpty();
    }

    @Test
    void endlessLineIsCutBetweenCharacters() {
        String line = "訓".repeat(Lines.LONGEST_BYTES);

        List<String> pieces = lines.add(ByteString.copyFromUtf8(line + "\n"));

        assertThat(pieces).hasSize(3);
        assertThat(String.join("", pieces)).isEqualTo(line);
    }
}
