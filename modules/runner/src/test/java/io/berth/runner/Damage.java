package io.berth.runner;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.function.UnaryOperator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** A good input as a crash, a bad disk or another release might leave it. */
public final class Damage {
    private static final List<String> SPLINTERS = List.of(
            "",
            "\0",
            "\n",
            " ",
            ":",
            ")",
            "-",
            "\u00ff",
            "\u00ff\u00ff\u00ff\u007f",
            "9999999999",
            "18446744073709551615",
            "\\000",
            "\\777",
            "/..",
            "max");

    private Damage() {}

    /** One character stands for each byte. */
    public static Arbitrary<String> to(String good) {
        Arbitrary<String> splinters = Arbitraries.oneOf(
                Arbitraries.of(SPLINTERS),
                Arbitraries.strings().withCharRange('\0', '\u00ff').ofMaxLength(4));
        Arbitrary<UnaryOperator<String>> blows = Combinators.combine(
                        Arbitraries.randoms(), Arbitraries.of(0, 1, 4, good.length()), splinters)
                .as((random, lost, splinter) -> {
                    int place = random.nextInt(good.length() + 1);
                    return text -> text.substring(0, Math.min(place, text.length()))
                            + splinter
                            + text.substring(Math.min(place + lost, text.length()));
                });
        return blows.list().ofMinSize(1).ofMaxSize(3).map(all -> {
            String text = good;
            for (UnaryOperator<String> blow : all) {
                text = blow.apply(text);
            }
            return text;
        });
    }

    public static Arbitrary<byte[]> to(byte[] good) {
        return to(new String(good, ISO_8859_1)).map(text -> text.getBytes(ISO_8859_1));
    }
}
