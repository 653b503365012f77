package io.berth.verticles.notifier;

import io.berth.api.v1.Job;
import java.util.Optional;

/** Someone to tell that a job has ended. Thread-safe. */
interface Hook {
    /** For the log, so it holds no secret. */
    String name();

    /**
     * Blocks for a bounded time, and leaves nothing running if it is interrupted.
     *
     * @return what went wrong, as a clause for the log
     */
    Optional<String> tell(Job job) throws InterruptedException;
}
