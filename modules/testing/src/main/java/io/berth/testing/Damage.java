package io.berth.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/**
 * Valid input with a few things wrong, which gets much further into a parser than random input does. One result in ten
 * owes nothing to a sample, and some are a sample unharmed. Within this class, a character stands for a byte.
 */
public final class Damage {
    /** Enough for work that grows with the square of the input to count as a hang. */
    static final int FLOOD_BYTES = 200_000;

    private static final Pattern TOKEN = Pattern.compile("(?s)[0-9]+|[A-Za-z_]+|.");
    private static final Pattern NUMBER = Pattern.compile("[0-9]+");
    private static final List<String> NUMBERS = Stream.concat(
                    words("0 1 -1 010 .5 1.5 1e9 1e999 1e99999999 NaN null max 65535 65536 999999 999999999 7fffffff"
                            + " ffffffff 2147483647 2147483648 4294967295 9223372036854775808 18446744073709551615"),
                    Stream.of("", "9".repeat(18), "9".repeat(400)))
            .toList();
    private static final List<String> PIECES = Stream.of(
                    " \t\r\n\0\"'\\#$%,:;=+-|/.()[]{}<>&@?!*~019adhG\u0085\u00a0\u2028\ufeff\u00e9\u0130\u0663\ud83d\ude00"
                            .codePoints()
                            .mapToObj(Character::toString),
                    words("null yes :: /.. &a *a !!map !!binary <<: --- ... ----- %YAML %zz \\0 \\777 \\u12 \\ud800"
                            + " \\UFFFFFFFF"),
                    Stream.of("\r\n", "\n  ", "\n- ", ": ", "? "))
            .flatMap(pieces -> pieces)
            .map(piece -> new String(piece.getBytes(UTF_8), ISO_8859_1))
            .toList();

    private record Span(int from, int to) {}

    private Damage() {}

    public static Arbitrary<String> toText(String... samples) {
        return toBytes(Stream.of(samples).map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new))
                .map(bytes -> new String(bytes, UTF_8));
    }

    public static Arbitrary<byte[]> toBytes(byte[]... samples) {
        return toBytes(
                Stream.of(samples).map(bytes -> new String(bytes, ISO_8859_1)).toArray(String[]::new));
    }

    /** Each sample has a character for each byte. */
    public static Arbitrary<byte[]> toBytes(String... samples) {
        return Arbitraries.randomValue(
                random -> damaged(oneOf(List.of(samples), random), random).getBytes(ISO_8859_1));
    }

    private static String damaged(String sample, Random random) {
        boolean fresh = random.nextInt(10) == 0;
        StringBuilder text = new StringBuilder(fresh ? "" : sample);
        int changes = fresh ? random.nextInt(40) : (random.nextInt(9) + 2) / 3;
        for (int done = 0; done < changes; done++) {
            change(text, random);
        }
        if (random.nextInt(50) == 0) {
            repeat(text, random, random.nextBoolean() ? 10_000 : FLOOD_BYTES);
        }
        return text.toString();
    }

    private static void change(StringBuilder text, Random random) {
        Span span = span(text, random);
        switch (random.nextInt(11)) {
            case 0 -> text.delete(span.from(), span.to());
            case 1 -> text.setLength(span.from());
            case 2 -> text.insert(random.nextInt(text.length() + 1), text.substring(span.from(), span.to()));
            case 3 -> repeat(text, random, random.nextInt(40));
            case 4 -> text.replace(span.from(), span.from() + 1, Character.toString(random.nextInt(256)));
            case 5 -> text.replace(span.from(), span.to(), oneOf(PIECES, random));
            case 6, 7 -> text.insert(span.from(), oneOf(PIECES, random));
            default -> {
                Span number = matches(NUMBER, 1, text, random);
                text.replace(number.from(), number.to(), oneOf(NUMBERS, random));
            }
        }
    }

    /** Repeating an opening bracket or tag is also what nests deeply. */
    private static void repeat(StringBuilder text, Random random, int bytes) {
        Span span = span(text, random);
        String part = span.from() == span.to() || random.nextInt(4) == 0
                ? oneOf(PIECES, random)
                : text.substring(span.from(), span.to());
        text.insert(span.from(), part.repeat(1 + bytes / part.length()));
    }

    private static Span span(CharSequence text, Random random) {
        int length = 1 + random.nextInt(1 + random.nextInt(12));
        return random.nextBoolean() ? matches(TOKEN, length, text, random) : bytes(length, text, random);
    }

    private static Span matches(Pattern pattern, int count, CharSequence text, Random random) {
        List<MatchResult> all = pattern.matcher(text.toString()).results().toList();
        if (all.isEmpty()) {
            return bytes(count, text, random);
        }
        int first = random.nextInt(all.size());
        return new Span(
                all.get(first).start(),
                all.get(Math.min(all.size(), first + count) - 1).end());
    }

    private static Span bytes(int count, CharSequence text, Random random) {
        int from = random.nextInt(text.length() + 1);
        return new Span(from, Math.min(text.length(), from + count));
    }

    private static String oneOf(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Stream<String> words(String line) {
        return Stream.of(line.split(" ", -1));
    }
}
