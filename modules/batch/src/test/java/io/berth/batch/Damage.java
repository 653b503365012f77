package io.berth.batch;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Tuple;
import org.junit.jupiter.api.function.Executable;

/** Valid input with a few things wrong, which gets much further into a parser than random text does. */
public final class Damage {
    private static final Pattern TOKEN = Pattern.compile("(?s)[0-9]+|[A-Za-z_]+|.");
    private static final Pattern NUMBER = Pattern.compile("[0-9]+");
    private static final List<String> NUMBERS = List.of(
            "",
            "0",
            "-1",
            "1.5",
            "1e999",
            "NaN",
            "65535",
            "999999",
            "999999999",
            "2147483647",
            "2147483648",
            "9".repeat(18),
            "9".repeat(400));
    private static final String STRAYS = " \t\r\n\0\"'\\#$%,:;=+-|/.[]{}<>&\u0085\u00a0\u2028\ufeff\ufffd";

    /** Enough for work that grows with the square of the input to pass the time limit. */
    private static final int FLOOD_CHARACTERS = 200_000;

    private Damage() {}

    /** One in ten is random text instead. */
    public static Arbitrary<String> to(String... samples) {
        return Arbitraries.frequencyOf(
                Tuple.of(9, Arbitraries.randomValue(random -> done(samples[random.nextInt(samples.length)], random))),
                Tuple.of(1, Arbitraries.strings().withChars(STRAYS + "019ag").ofMaxLength(60)));
    }

    public static void promptly(Executable reading) {
        assertTimeoutPreemptively(Duration.ofSeconds(20), reading);
    }

    public static String done(String sample, Random random) {
        String text = sample;
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            text = once(text, random, 20);
        }
        return random.nextInt(30) == 0 ? once(text, random, random.nextBoolean() ? 10_000 : FLOOD_CHARACTERS) : text;
    }

    private static String once(String text, Random random, int repeatedCharacters) {
        boolean flood = repeatedCharacters > 20;
        int kind = flood ? 0 : random.nextInt(8);
        List<MatchResult> tokens =
                (kind > 4 ? NUMBER : TOKEN).matcher(text).results().toList();
        if (tokens.isEmpty()) {
            return text;
        }
        int first = random.nextInt(tokens.size());
        int last = kind > 3 ? first : Math.min(tokens.size() - 1, first + random.nextInt(1 + random.nextInt(12)));
        String part = text.substring(tokens.get(first).start(), tokens.get(last).end());
        String before = text.substring(0, tokens.get(first).start());
        String after = text.substring(tokens.get(last).end());
        return switch (kind) {
            // Repeating an opening bracket or tag is also what nests deeply.
            case 0 -> before + part.repeat(2 + repeatedCharacters / part.length()) + after;
            case 1 -> before;
            case 2 -> before + after;
            case 3, 4 -> before + STRAYS.charAt(random.nextInt(STRAYS.length())) + (kind == 3 ? part : "") + after;
            default -> before + NUMBERS.get(random.nextInt(NUMBERS.size())) + after;
        };
    }
}
