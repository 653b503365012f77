package io.berth.cli.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.UserToken;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.security.SecureRandom;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokenTextTest {
    private static final String TOKEN =
            UserToken.generate(new SecureRandom(), "ab".repeat(16)).text();

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void howItWasSavedMakesNoDifference(String encoding) throws IOException {
        for (String saved : List.of(
                TOKEN,
                "\uFEFF" + TOKEN + "\r\n",
                "\uFEFF \r\n\t\"" + TOKEN + "\"\u00A0\nRegards",
                TOKEN.toUpperCase(Locale.ROOT))) {
            String line = TokenText.firstLine(new ByteArrayInputStream(saved.getBytes(Charset.forName(encoding))));

            assertThat(TokenText.tokenIn(line, "stdin")).isEqualTo(TOKEN);
        }
    }

    @Test
    void refusalNamesTheCauseAndNotTheToken() {
        assertThatThrownBy(() -> TokenText.tokenIn(TOKEN.substring(0, 80), "stdin"))
                .hasMessageContaining("cut short")
                .hasMessageNotContaining("berth_");
        assertThatThrownBy(() -> TokenText.tokenIn("Bearer " + TOKEN, "stdin"))
                .hasMessageContaining("stdin does not hold a token");
    }
}
