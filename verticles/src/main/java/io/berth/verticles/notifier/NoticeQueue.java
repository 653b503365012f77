package io.berth.verticles.notifier;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.berth.api.Text;
import io.berth.api.v1.Job;
import java.time.Duration;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs that one hook has yet to hear of, and the threads that tell it. Thread-safe. */
final class NoticeQueue {
    static final int AT_ONCE = 4;
    static final int MOST_WAITING = 10_000;
    static final int MOST_BYTES = 32 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(NoticeQueue.class);
    private static final long FINISH_MILLIS = 1500;
    private static final long ABORT_MILLIS = 500;
    private static final Duration BETWEEN_WARNINGS = Duration.ofMinutes(1);

    private final Hook hook;
    private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
            AT_ONCE,
            AT_ONCE,
            1,
            MINUTES,
            new LinkedBlockingQueue<>(MOST_WAITING),
            new ThreadFactoryBuilder()
                    .setNameFormat("berth-notifier-%d")
                    .setDaemon(true)
                    .build());
    private final Semaphore freeBytes = new Semaphore(MOST_BYTES);
    private final ThrottledWarnings overflows = new ThrottledWarnings(LOG::warn, BETWEEN_WARNINGS);
    private final ThrottledWarnings failures = new ThrottledWarnings(LOG::warn, BETWEEN_WARNINGS);

    NoticeQueue(Hook hook) {
        this.hook = hook;
        threads.allowCoreThreadTimeOut(true);
    }

    /** Never blocks: a job that there is no room for is logged and dropped. */
    void offer(Job job) {
        if (!enqueue(job)) {
            overflows.warn(untold(job, threads.isShutdown() ? "the node is stopping" : "its queue is full"));
        }
    }

    /** Lets the hook catch up for a moment and then gives up on it, blocking for two seconds at most. */
    void close() throws InterruptedException {
        threads.shutdown();
        if (!threads.awaitTermination(FINISH_MILLIS, MILLISECONDS)) {
            int untold = threads.getActiveCount() + threads.shutdownNow().size();
            threads.awaitTermination(ABORT_MILLIS, MILLISECONDS);
            LOG.warn("Gave up telling {} of {}: the node is stopping", hook.name(), Text.count(untold, "job"));
        }
        overflows.flush();
        failures.flush();
    }

    private boolean enqueue(Job job) {
        if (!freeBytes.tryAcquire(job.getSerializedSize())) {
            return false;
        }
        try {
            threads.execute(() -> deliver(job));
            return true;
        } catch (RejectedExecutionException full) {
            freeBytes.release(job.getSerializedSize());
            return false;
        }
    }

    private void deliver(Job job) {
        try {
            hook.tell(job).ifPresent(problem -> failures.warn(untold(job, problem)));
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException bug) {
            // Its message might quote a secret.
            failures.warn(untold(job, "an unexpected " + bug.getClass().getName()));
        } finally {
            freeBytes.release(job.getSerializedSize());
        }
    }

    private String untold(Job job, String why) {
        return "Could not tell " + hook.name() + " of job " + job.getId() + ": " + why;
    }
}
