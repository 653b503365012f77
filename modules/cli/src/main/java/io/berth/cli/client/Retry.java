package io.berth.cli.client;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.config.Durations;
import io.berth.config.Patience;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Repeats calls while the node is unavailable, for a bounded time, and says so once for each outage. Any other refusal
 * passes straight through. One thread uses an instance.
 */
public final class Retry {
    private static final Duration SUBMISSION_PATIENCE = Duration.ofSeconds(60);
    private static final Duration WATCH_PATIENCE = Duration.ofMinutes(10);
    private static final Duration FAILOVER_PATIENCE = Duration.ofSeconds(20);
    private static final Duration INTERVAL = Duration.ofMillis(200);

    private final Duration longestOutage;
    private final Patience overall;
    private final Consumer<String> say;
    private final String advice;
    private final BooleanSupplier mayRecover;
    private @Nullable Patience outage;

    Retry(Duration longestOutage, Patience overall, Consumer<String> say, String advice) {
        this(longestOutage, overall, say, advice, () -> true);
    }

    private Retry(
            Duration longestOutage, Patience overall, Consumer<String> say, String advice, BooleanSupplier mayRecover) {
        this.mayRecover = mayRecover;
        this.longestOutage = longestOutage;
        this.overall = overall;
        this.say = say;
        this.advice = advice;
    }

    /** For a call that is harmless to repeat, and whose caller is waiting at a prompt. */
    static Retry forFailover(Consumer<String> say, BooleanSupplier mayRecover) {
        return new Retry(FAILOVER_PATIENCE, Patience.endless(), say, "", mayRecover);
    }

    public static Retry forSubmission(Consumer<String> say) {
        return new Retry(
                SUBMISSION_PATIENCE,
                Patience.endless(),
                say,
                "The outcome is unknown: look for the job with `berth jobs` before you submit it again.");
    }

    /** For watching jobs, which run on while their node restarts. */
    public static Retry forWatching(Patience overall, Consumer<String> say, String reattachCommand) {
        return new Retry(
                WATCH_PATIENCE,
                overall,
                say,
                "Jobs run on without the node; once it is back, reattach with `" + reattachCommand + "`.");
    }

    /** For a job that will run as the caller's child, and so cannot be left to itself. */
    public static Retry forClaiming(Consumer<String> say) {
        return new Retry(WATCH_PATIENCE, Patience.endless(), say, "The command has not run.");
    }

    /** For the end of a command that ran as the caller's child, which only the caller saw. */
    public static Retry forReporting(Consumer<String> say) {
        return new Retry(
                SUBMISSION_PATIENCE, Patience.endless(), say, "The job's exit status will be recorded as unknown.");
    }

    public void run(Runnable call) {
        call(() -> {
            call.run();
            return true;
        });
    }

    public <T> T call(Supplier<T> call) {
        while (true) {
            try {
                T result = call.get();
                endOutage();
                return result;
            } catch (BerthException failure) {
                pauseOrThrow(failure);
            }
        }
    }

    /** For a long call to report that the node is answering. */
    void endOutage() {
        outage = null;
    }

    void pauseOrThrow(BerthException failure) {
        if (failure.code() != ErrorCode.UNAVAILABLE || !mayRecover.getAsBoolean()) {
            throw failure;
        }
        if (outage == null) {
            outage = Patience.of(overall.remainingUpTo(longestOutage));
            say.accept("the node is not answering; trying again for up to " + Durations.format(longestOutage));
        }
        if (!outage.pause(INTERVAL)) {
            throw advice.isEmpty()
                    ? failure
                    : new BerthException(ErrorCode.UNAVAILABLE, failure.sentence() + "\nGave up waiting. " + advice);
        }
    }
}
