package io.berth.verticles.monitor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.berth.api.bus.Committed;
import io.berth.api.bus.Happenings;
import io.berth.api.v1.JobState;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Counts what this master committed while it led, so that the sum over all masters has each event once. One thread
 * owns it.
 */
final class Counters {
    static final int MOST_USERS = 100;

    private static final String OTHER_USERS = "other";

    // The first two are Tasch's.
    private static final double[] RUN_SECONDS = {1, 5, 10, 30, 60, 120, 300, 600, 1800, 3600};
    private static final double[] DISPATCH_SECONDS = {.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10};
    private static final double[] COMMIT_SECONDS = {.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10};
    private static final double[] WAIT_SECONDS = {.1, 1, 10, 60, 300, 900, 3600, 14_400, 43_200, 86_400, 259_200};

    private record Outcome(Counter tasks, Timer runs) {}

    /** All are made at once, since a rate misses the first step of a series that does not begin at 0. */
    private record UserMeters(Counter submitted, Outcome completed, Outcome failed) {}

    private final MeterRegistry registry;
    private final String prefix;
    private final Map<String, UserMeters> byUser = new HashMap<>();
    private final Counter retries;
    private final Counter deadLetters;
    private final Counter walltimeKills;
    private final Counter lostWorkers;
    private final Counter terms;
    private final Timer waits;
    private final Timer dispatches;
    private final Timer commits;
    private long lastEpoch;

    Counters(MeterRegistry registry, String prefix) {
        this.registry = registry;
        this.prefix = prefix + "_";
        retries = counter("retries", "Tasks that failed and were queued for another attempt.");
        deadLetters = counter("dead_letters", "Jobs that failed for good.");
        walltimeKills = counter("walltime_kills", "Attempts that were stopped at their walltime.");
        lostWorkers = counter("worker_lost", "Workers that were given up while they had running tasks.");
        terms = counter("leader_terms", "Epochs that this master has led.");
        waits = timer("queue_wait", "From when a task was ready to start until it got a node.", WAIT_SECONDS);
        dispatches =
                timer("dispatch_duration", "From the decision to start a task until it was sent.", DISPATCH_SECONDS);
        commits = timer("commit_duration", "Until a batch was on a majority of disks and published.", COMMIT_SECONDS);
    }

    void count(Committed committed) {
        Happenings happenings = committed.getHappenings();
        commits.record(committed.getCommitNanos(), NANOSECONDS);
        for (Happenings.Submission submission : happenings.getSubmissionsList()) {
            metersOf(submission.getUser()).submitted().increment(submission.getTasks());
        }
        for (long waitMs : happenings.getWaitsMsList()) {
            waits.record(waitMs, MILLISECONDS);
            dispatches.record(committed.getDispatchNanos(), NANOSECONDS);
        }
        for (Happenings.Finish finish : happenings.getFinishesList()) {
            UserMeters user = metersOf(finish.getUser());
            Outcome outcome = finish.getState() == JobState.COMPLETED ? user.completed() : user.failed();
            outcome.tasks().increment();
            outcome.runs().record(finish.getRunMs(), MILLISECONDS);
        }
        retries.increment(happenings.getRetries());
        deadLetters.increment(happenings.getDeadLetters());
        walltimeKills.increment(happenings.getWalltimeKills());
        lostWorkers.increment(happenings.getLostWorkers());
    }

    void onLeading(long epoch) {
        if (epoch > lastEpoch) {
            lastEpoch = epoch;
            terms.increment();
        }
    }

    private UserMeters metersOf(String user) {
        String label = byUser.size() < MOST_USERS || byUser.containsKey(user) ? user : OTHER_USERS;
        return byUser.computeIfAbsent(
                label,
                unseen -> new UserMeters(
                        counter("jobs_submitted", "Tasks that were submitted.", "user", label),
                        outcome(label, JobState.COMPLETED),
                        outcome(label, JobState.FAILED)));
    }

    private Outcome outcome(String user, JobState status) {
        String[] labels = {"user", user, "status", status.name()};
        return new Outcome(
                counter("jobs_completed", "Tasks whose last attempt completed or failed.", labels),
                timer("job_duration", "How long the last attempt of each such task ran.", RUN_SECONDS, labels));
    }

    private Counter counter(String name, String help, String... labels) {
        return Counter.builder(prefix + name).description(help).tags(labels).register(registry);
    }

    private Timer timer(String name, String help, double[] bucketSeconds, String... labels) {
        return Timer.builder(prefix + name)
                .description(help)
                .tags(labels)
                .serviceLevelObjectives(Arrays.stream(bucketSeconds)
                        .mapToObj(seconds -> Duration.ofNanos(Math.round(seconds * 1e9)))
                        .toArray(Duration[]::new))
                .register(registry);
    }
}
