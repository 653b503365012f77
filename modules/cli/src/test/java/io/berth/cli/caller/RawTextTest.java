package io.berth.cli.caller;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RawTextTest {
    @Property(seed = "1")
    void anyBytesSurvive(@ForAll byte[] bytes) {
        assertThat(RawText.encode(RawText.decode(bytes)).toByteArray()).isEqualTo(bytes);
    }

    @Example
    void validTextStaysTextEvenWhenItsSurrogatePairEndsLikeAnEscape() {
        String text = "é💩";

        assertThat(RawText.decode(text.getBytes(UTF_8))).isEqualTo(text);
        assertThat(RawText.encode(text).toStringUtf8()).isEqualTo(text);
    }
}
