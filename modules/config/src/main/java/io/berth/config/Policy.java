package io.berth.config;

import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The settings that the scheduler core obeys. docs/scheduling.md says how they work together.
 *
 * @param maxQueueSize 0 is no limit, as a zero walltime is
 * @param fairShareWeight the priority points that each doubling of a user's recent usage costs
 * @param ageing how long a job waits to gain one point; zero is never
 * @param gangTimeout zero is never
 * @param firstJobId the lowest id that a new job gets
 */
public record Policy(
        int maxQueueSize,
        int maxRetries,
        Duration retryBackoff,
        Duration defaultWalltime,
        Duration maxWalltime,
        int minPriority,
        UserCap userJobs,
        UserCap userGpus,
        double fairShareWeight,
        Duration fairShareHalfLife,
        Duration ageing,
        Duration nodeTimeout,
        Duration gangTimeout,
        Duration preferWait,
        int firstJobId) {

    private static final int MOST_RETRIES = 100;

    /** A healthy worker is silent for two seconds at a time. */
    private static final Duration SHORTEST_NODE_TIMEOUT = Duration.ofSeconds(5);

    private static final Pattern PRIORITY = Pattern.compile("-?\\d{1,6}");
    private static final Pattern WEIGHT = Pattern.compile("\\d{1,4}(\\.\\d{1,3})?");

    /** The defaults, under any {@code BERTH_<KEY>} variables that are given. */
    public static Policy of(Map<String, String> variables) {
        return read(Section.root(Map.of(), variables));
    }

    static Policy read(Section root) {
        Duration maxWalltime = root.get("max_walltime", Value::duration).orElse(Duration.ZERO);
        Section fairShare = root.section("fair_share");
        return new Policy(
                root.get("max_queue_size", Value::wholeNumber).orElse(10_000),
                root.get("max_retries", value -> value.wholeNumber(MOST_RETRIES))
                        .orElse(3),
                root.get("retry_backoff", Value::duration).orElse(Duration.ofSeconds(10)),
                root.get("default_walltime", value -> within(value, maxWalltime))
                        .orElse(Duration.ZERO),
                maxWalltime,
                root.get(
                                "min_priority",
                                value -> Integer.parseInt(
                                        value.matching(PRIORITY, "a whole number from -999999 to 999999")))
                        .orElse(0),
                UserCap.read(root, "user_jobs"),
                UserCap.read(root, "user_gpus"),
                fairShare
                        .get("weight", value -> Double.parseDouble(value.matching(WEIGHT, "a number from 0 to 9999")))
                        .orElse(4.0),
                fairShare.get("half_life", Value::positiveDuration).orElse(Duration.ofDays(7)),
                root.get("ageing", "aging", Value::duration).orElse(Duration.ofHours(1)),
                root.get("node_timeout", Policy::nodeTimeout).orElse(Duration.ofMinutes(5)),
                root.get("gang_timeout", Value::duration).orElse(Duration.ofMinutes(5)),
                root.get("prefer_wait", Value::duration).orElse(Duration.ofMinutes(5)),
                root.get("first_job_id", value -> Math.max(1, value.wholeNumber()))
                        .orElse(1));
    }

    private static Duration nodeTimeout(Value value) {
        Duration timeout = value.duration();
        if (timeout.compareTo(SHORTEST_NODE_TIMEOUT) < 0) {
            throw value.isNot("a duration of at least " + Durations.format(SHORTEST_NODE_TIMEOUT));
        }
        return timeout;
    }

    private static Duration within(Value value, Duration maxWalltime) {
        Duration walltime = value.duration();
        if (!maxWalltime.isZero() && walltime.compareTo(maxWalltime) > 0) {
            throw value.isNot("at most max_walltime, which is " + Durations.format(maxWalltime));
        }
        return walltime;
    }
}
