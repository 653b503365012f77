package io.berth.runner.accounts;

import java.time.Duration;

/**
 * How long root waits for a user's supervisor.
 *
 * @param resume of silence, before it is sent CONT
 * @param replace of silence, before it is killed and another is started
 * @param takeOver of silence, or past an attempt's KILL, before root does the supervisor's work
 * @param idle with nothing to do, before it is let go
 */
record WatchTimes(Duration resume, Duration replace, Duration takeOver, Duration idle) {
    static final WatchTimes USUAL = new WatchTimes(
            Duration.ofSeconds(2), Duration.ofSeconds(60), Duration.ofSeconds(90), Duration.ofSeconds(60));
}
