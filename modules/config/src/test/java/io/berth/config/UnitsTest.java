package io.berth.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitsTest {
    @ParameterizedTest
    @CsvSource({"0,0", "90,90", "90s,90", "15m,900", "2h30m,9000", "1d,86400", "' 1D 2H ',93600", "100:00:01,360001"})
    void readsDurations(String text, long seconds) {
        assertThat(Durations.parse(text)).isEqualTo(Duration.ofSeconds(seconds));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "m", "-5", "1.5h", "500ms", "2h30", "30m2h", "10:00", "00:60:00", "1 0"})
    void refusesWhatIsNotClearlyADuration(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Durations.parse(text))
                .withMessageStartingWith("'" + text + "' is not a duration");
    }

    @ParameterizedTest
    @CsvSource({"0,0s", "45,45s", "9000,2h30m", "86401,1d1s", "-3,0s"})
    void writesDurations(long seconds, String text) {
        assertThat(Durations.format(Duration.ofSeconds(seconds))).isEqualTo(text);
    }

    @Property(seed = "1")
    void everyDurationReadsBackAsWritten(@ForAll @LongRange(max = 20_000L * 86_400) long seconds) {
        Duration duration = Duration.ofSeconds(seconds);
        assertThat(Durations.parse(Durations.format(duration))).isEqualTo(duration);
    }

    @ParameterizedTest
    @CsvSource({"0,0", "512,512", "512M,512", "8g,8192", "8GiB,8192", "8 gb,8192", "1.5G,1536", "1T,1048576", "1K,1"})
    void readsSizes(String text, long mebibytes) {
        assertThat(Sizes.parseMebibytes(text)).isEqualTo(mebibytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "G", "-1G", "1,5G", "512B", "1e3", "8X"})
    void refusesWhatIsNotClearlyASize(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sizes.parseMebibytes(text))
                .withMessageStartingWith("'" + text + "' is not a size");
    }

    @ParameterizedTest
    @CsvSource({"512,512 MiB", "1536,1.5 GiB", "8192,8 GiB", "81559,79.6 GiB", "102400,100 GiB", "2097152,2 TiB"})
    void writesSizes(long mebibytes, String text) {
        assertThat(Sizes.formatMebibytes(mebibytes)).isEqualTo(text);
    }

    @Test
    void hugeAmountsAreRefusedRatherThanWrapped() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Durations.parse("18446744073709551617s"))
                .withMessageContaining("the longest duration is 20000d");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sizes.parseMebibytes("18446744073709551617G"))
                .withMessageContaining("the largest size is 1024 TiB");
    }
}
