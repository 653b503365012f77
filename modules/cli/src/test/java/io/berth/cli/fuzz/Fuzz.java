package io.berth.cli.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Damages valid input, for the parsers of this module and of the settings. {@code -Djqwik.tries.default=50000} makes a long run. */
public final class Fuzz {
    private static final int HANG_SECONDS = 20;
    private static final Executor THREADS = new ForkJoinPool();
    private static final int LONGEST = 120_000;
    private static final List<String> PIECES = Stream.of(
                    ("0 1 -1 010 1e9 .5 65536 2147483648 9223372036854775808 ffffffff 7fffffff NaN ~ null yes - + . , :"
                                    + " :: ; = @ % # ? ! & * | > ' \" / \\ [ ] { } &a *a !!map !!binary <<: --- ... ----- \\0 \\u12"
                                    + " \\UFFFFFFFF \\ud800 %YAML %zz d h G é İ ٣ 😀")
                            .split(" ", -1),
                    new String[] {
                        " ", "\t", "\n", "\r", "\r\n", "\n  ", "\n- ", ": ", "? ", "\0", "\uFEFF", "\u00A0", "\u0085"
                    })
            .flatMap(Stream::of)
            .map(piece -> new String(piece.getBytes(UTF_8), ISO_8859_1))
            .toList();

    private Fuzz() {}

    /** Each sample has a character for each byte. One result in ten owes nothing to a sample. */
    public static Arbitrary<byte[]> bytesNear(String... samples) {
        return Arbitraries.randomValue(random -> {
            boolean fresh = random.nextInt(10) == 0;
            StringBuilder text = new StringBuilder(fresh ? "" : samples[random.nextInt(samples.length)]);
            for (int changes = random.nextInt(fresh ? 30 : 4); changes > 0 && text.length() < LONGEST; changes--) {
                change(text, random);
            }
            return text.toString().getBytes(ISO_8859_1);
        });
    }

    public static Arbitrary<String> textNear(String... samples) {
        return bytesNear(samples).map(bytes -> new String(bytes, UTF_8));
    }

    /** Empty if the parser refused, in words and with its own kind of error. Anything else that it throws fails the test. */
    public static <T> Optional<T> valueOrRefusal(Class<? extends RuntimeException> refusal, Supplier<T> parser) {
        try {
            return Optional.of(CompletableFuture.supplyAsync(parser, THREADS)
                    .orTimeout(HANG_SECONDS, TimeUnit.SECONDS)
                    .join());
        } catch (CompletionException failure) {
            assertThat(failure.getCause()).isExactlyInstanceOf(refusal).hasMessageContaining(" ");
            return Optional.empty();
        }
    }

    /** Under the build's folder, since jqwik knows nothing of {@code @TempDir}. */
    static Path write(String name, byte[] content) {
        try {
            return Files.write(
                    Files.createDirectories(Path.of("target", "fuzz").toAbsolutePath())
                            .resolve(name),
                    content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void change(StringBuilder text, Random random) {
        int from = random.nextInt(text.length() + 1);
        int to = Math.min(text.length(), from + 1 + random.nextInt(random.nextBoolean() ? 2 : 30));
        String piece = PIECES.get(random.nextInt(PIECES.size()));
        switch (random.nextInt(8)) {
            case 0 -> text.delete(from, to);
            case 1 -> text.setLength(from);
            case 2 -> text.replace(from, to, piece);
            case 3 -> text.replace(from, Math.min(to, from + 1), Character.toString(random.nextInt(256)));
            case 4 -> text.insert(random.nextInt(text.length() + 1), text.substring(from, to));
            case 5 -> {
                String run = from < to && random.nextBoolean() ? text.substring(from, to) : piece;
                text.insert(from, run.repeat(random.nextInt(50) == 0 ? LONGEST / run.length() : random.nextInt(20)));
            }
            default -> text.insert(from, piece);
        }
    }
}
