package io.berth.cli.commands;

import static io.berth.testing.Guard.valueOrRefusal;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Limits;
import io.berth.testing.Damage;
import java.net.URI;
import java.util.Optional;
import java.util.function.Function;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import picocli.CommandLine.TypeConversionException;

class OptionsFuzzTest {
    @Property(seed = "1")
    void everyOptionGivesWhatARequestCanCarryOrSaysWhatItExpected(@ForAll("values") String text) {
        convert(text, new GpuAmount.Converter()::convert)
                .ifPresent(amount -> assertThat(amount.count()).isBetween(0.0, (double) Limits.GPUS));
        convert(text, new GpuIndices.Converter()::convert)
                .ifPresent(list -> assertThat(list.indices())
                        .isNotEmpty()
                        .doesNotHaveDuplicates()
                        .allMatch(index -> index >= 0 && index < Limits.GPUS));
        convert(text, new ArrayOptions.IndicesConverter()::convert).ifPresent(list -> {
            assertThat(list.range().getFirst()).isBetween(0, list.range().getLast());
            assertThat(list.range().getIndicesList()).isSorted().allMatch(index -> index >= 0);
            assertThat(list.maxRunning()).isNotNegative();
        });
        convert(text, new WarningSignal.Converter()::convert).ifPresent(signal -> {
            assertThat(signal.name()).matches("[A-Z0-9]+");
            assertThat(signal.notice().toSeconds()).isBetween(1L, (long) Integer.MAX_VALUE);
        });
        convert(text, new Converters.Cpus()::convert)
                .ifPresent(cpus -> assertThat(cpus).isBetween(0.0, (double) Limits.CPUS));
        convert(text, new Converters.Mebibytes()::convert)
                .ifPresent(size -> assertThat(size).isNotNegative());
        convert(text, new Converters.Priority()::convert)
                .ifPresent(priority -> assertThat(priority).isEqualTo(Integer.parseInt(text.strip())));
        convert(text, new NodeUrl()::convert)
                .ifPresent(node ->
                        assertThat(URI.create("https://" + node).getAuthority()).endsWith(":" + node.port()));
    }

    @Provide
    Arbitrary<String> values() {
        return Damage.toText(
                "2",
                "-5",
                "0.25",
                "A100:2",
                "[1,3]",
                "0-99:2%5",
                "0,4-6:2",
                "SIGUSR1@5m",
                "8G",
                "https://[::1]:50051/");
    }

    private static <T> Optional<T> convert(String text, Function<String, T> converter) {
        return valueOrRefusal(TypeConversionException.class, () -> converter.apply(text));
    }
}
