package io.berth.batch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.berth.api.Text;
import io.berth.api.records.AttemptId;
import io.berth.config.Durations;
import io.berth.config.Shadow;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Books cores with placeholder jobs, and counts those that the batch system has given to others. The commands run on
 * a thread of its own and time limits are kept on another, so a server that hangs cannot hold a GPU.
 */
public final class ShadowJobs implements Bookings {
    private static final Logger LOG = LoggerFactory.getLogger(ShadowJobs.class);
    private static final Duration SWEEP_PAUSE = Duration.ofSeconds(5);

    /** The pause between looks at a placeholder that has yet to start. It doubles, up to that of the sweeps. */
    private static final long FIRST_PAUSE_MS = 100;

    private static final long FIRST_COUNT_SECONDS = 10;
    private static final long CLOSING_SECONDS = 10;

    /** They pile up only while the server is away. */
    private static final int MOST_PLACEHOLDERS = 10_000;

    /** How commands are run as the owner of a job. */
    public interface Accounts {
        /** The words that make the command after them run as that account: none for the daemon's own. It may block. */
        List<String> commandPrefix(String account) throws IOException, InterruptedException;
    }

    private final Shadow shadow;
    private final String ownAccount;
    private final PlaceholderKeeper keeper;
    private final Thread thread = new Thread(this::keep, "berth-shadow");
    private final Semaphore news = new Semaphore(0);
    private final CountDownLatch firstCount = new CountDownLatch(1);
    private volatile @Nullable NodeCores cores;
    private volatile boolean closed;

    private ShadowJobs(Shadow shadow, String ownAccount, PlaceholderKeeper keeper) {
        this.shadow = shadow;
        this.ownAccount = ownAccount;
        this.keeper = keeper;
    }

    /** Reads the records that an earlier daemon left in the directory, and starts its thread. */
    public static ShadowJobs start(Shadow shadow, Path directory, String ownAccount, Accounts accounts)
            throws IOException {
        return startWith(shadow, directory, ownAccount, new SystemsByAccount(shadow, accounts, System.getenv()));
    }

    static ShadowJobs startWith(Shadow shadow, Path directory, String ownAccount, PlaceholderKeeper.Systems systems)
            throws IOException {
        ShadowJobs jobs = new ShadowJobs(
                shadow, ownAccount, new PlaceholderKeeper(shadow, systems, new PlaceholderFiles(directory)));
        jobs.thread.setDaemon(true);
        jobs.thread.start();
        return jobs;
    }

    @Override
    public CompletionStage<Void> book(Need need) {
        if (keeper.placeholders().size() >= MOST_PLACEHOLDERS) {
            return CompletableFuture.failedStage(
                    new BatchException(MOST_PLACEHOLDERS + " earlier placeholders have yet to leave " + shadow.kind()));
        }
        Placeholder placeholder = Placeholder.of(need);
        keeper.placeholders().add(placeholder);
        news.release();
        CompletableFuture.delayedExecutor(shadow.timeout().toMillis(), MILLISECONDS, Runnable::run)
                .execute(() -> expire(placeholder));
        return placeholder.started;
    }

    @Override
    public void release(AttemptId attempt) {
        keeper.placeholders().stream()
                .filter(placeholder -> placeholder.need.attempt().equals(attempt))
                .forEach(this::release);
    }

    @Override
    public void keepOnly(Set<AttemptId> attempts) {
        for (Placeholder placeholder : keeper.placeholders()) {
            if (attempts.contains(placeholder.need.attempt())) {
                placeholder.wanted = true;
            } else {
                release(placeholder);
            }
        }
    }

    /**
     * How much of the node's offer the batch system has no room for, by the last count that succeeded. It waits a few
     * seconds for the first, so that a node that starts does not take work that it cannot book.
     */
    public int unavailableCpuMillis(int offeredMillis) {
        try {
            if (!firstCount.await(FIRST_COUNT_SECONDS, SECONDS)) {
                firstCount.countDown();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        NodeCores counted = cores;
        return counted == null ? 0 : (int) Math.max(0, offeredMillis - counted.free() * 1000L);
    }

    @Override
    public void close() {
        keeper.placeholders().stream().filter(Placeholder::isAwaited).forEach(this::release);
        closed = true;
        news.release();
        try {
            thread.join(SECONDS.toMillis(CLOSING_SECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        thread.interrupt();
    }

    private void release(Placeholder placeholder) {
        placeholder.released = true;
        placeholder.giveUp("it was no longer wanted");
        news.release();
    }

    private void expire(Placeholder placeholder) {
        if (placeholder.isAwaited()) {
            String remark = placeholder.remark;
            placeholder.giveUp("its placeholder for " + Text.count(placeholder.need.cpus(), "core")
                    + " did not start in " + shadow.kind() + " within " + Durations.format(shadow.timeout())
                    + (remark.isEmpty() ? "" : " (" + remark + ")"));
            news.release();
        }
    }

    private void keep() {
        long sweepDue = System.nanoTime();
        long pauseMs = FIRST_PAUSE_MS;
        try {
            for (boolean last = false; !last; ) {
                last = closed;
                boolean sweep = !last && System.nanoTime() - sweepDue >= 0;
                pass(sweep);
                if (sweep) {
                    sweepDue = System.nanoTime() + SWEEP_PAUSE.toNanos();
                }
                long untilSweepMs =
                        Duration.ofNanos(sweepDue - System.nanoTime()).toMillis() + 1;
                boolean woken = last || news.tryAcquire(Math.min(pauseMs, untilSweepMs), MILLISECONDS);
                news.drainPermits();
                pauseMs = woken ? FIRST_PAUSE_MS : Math.min(pauseMs * 2, SWEEP_PAUSE.toMillis());
            }
        } catch (InterruptedException closing) {
            // The records stay for the next start.
        }
    }

    private void pass(boolean sweep) {
        try {
            keeper.hurry();
            if (sweep) {
                keeper.sweep();
                keeper.count(ownAccount).ifPresent(counted -> cores = counted);
                firstCount.countDown();
            }
        } catch (RuntimeException e) {
            LOG.error("The placeholders could not be tended", e);
        }
    }
}
