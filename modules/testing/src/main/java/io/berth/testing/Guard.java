package io.berth.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingSupplier;

/** Fails a test whose parser hangs. It counts the parser's own processor time, to which other load adds nothing. */
public final class Guard {
    private static final Duration MOST_WORK = Duration.ofSeconds(10);

    /** For a parser that is blocked, and so does no work. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private Guard() {}

    public static void promptly(Executable parsing) {
        within(MOST_WORK, () -> {
            parsing.execute();
            return true;
        });
    }

    /** Empty if the parser refused, in words and with its own kind of error. Anything else that it throws fails the test. */
    public static <T> Optional<T> valueOrRefusal(Class<? extends Exception> refusal, ThrowingSupplier<T> parser) {
        return within(MOST_WORK, () -> {
            try {
                return Optional.of(parser.get());
            } catch (Exception failure) {
                // A NumberFormatException is an IllegalArgumentException too, but was written for no user.
                if (!refusal.isInstance(failure) || failure instanceof NumberFormatException) {
                    throw failure;
                }
                assertThat(failure).hasMessageContaining(" ");
                return Optional.empty();
            }
        });
    }

    static <T> T within(Duration mostWork, ThrowingSupplier<T> parser) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            try {
                result.complete(parser.get());
            } catch (Throwable failure) {
                result.completeExceptionally(failure);
            }
        });
        thread.setDaemon(true);
        thread.start();
        long began = System.nanoTime();
        do {
            try {
                return result.get(100, TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillRunning) {
                // Judged below.
            } catch (ExecutionException failed) {
                throw new AssertionError(String.valueOf(failed.getCause()), failed.getCause());
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
                throw new AssertionError(stopped);
            }
        } while (ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()) < mostWork.toNanos()
                && System.nanoTime() - began < LONGEST_WAIT.toNanos());
        AssertionError hang = new AssertionError("the parser hangs, at this place");
        hang.setStackTrace(thread.getStackTrace());
        thread.interrupt();
        throw hang;
    }
}
