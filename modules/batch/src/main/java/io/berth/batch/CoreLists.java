package io.berth.batch;

import java.util.BitSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Counts the cores in the lists that PBS Pro, Torque and Slurm's imitation of Torque print. */
final class CoreLists {
    /** PBS Pro has an item for each core: {@code 12.server/0, 12.server/1}. */
    private static final Pattern JOB_THEN_CORE = Pattern.compile("(?<![^\\s,/])([^\\s,/]++)/\\d+");

    /** Torque has {@code 0/12.server, 1/12.server}, and later {@code 0-3,6/12.server,4/13.server}. Digits with no job match too, so that they are read only once. */
    private static final Pattern CORES_THEN_JOB = Pattern.compile("(\\d[\\d,-]*+)(?:/([^\\s,+]+))?");

    private static final Pattern RANGE = Pattern.compile("(\\d{1,6})(?:-(\\d{1,6}))?");

    /** Slurm's {@code exec_host} has a count where Torque's has a core's number: {@code a/4+b/2}. */
    private static final Pattern HOST_THEN_COUNT = Pattern.compile("(?<![^\\s+/])([^\\s+/]++)/(\\d{1,6})");

    private CoreLists() {}

    static int inPbsProJobs(String jobs, Predicate<String> counted) {
        return (int) JOB_THEN_CORE
                .matcher(jobs)
                .results()
                .filter(item -> counted.test(item.group(1)))
                .count();
    }

    static int inTorqueJobs(String jobs, Predicate<String> counted) {
        BitSet cores = new BitSet();
        CORES_THEN_JOB
                .matcher(jobs)
                .results()
                .filter(item -> item.group(2) != null && counted.test(item.group(2)))
                .flatMap(item -> RANGE.matcher(item.group(1)).results())
                .forEach(range -> {
                    int first = Integer.parseInt(range.group(1));
                    int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
                    cores.set(first, Math.max(first, last) + 1);
                });
        return cores.cardinality();
    }

    static int inSlurmExecHost(String execHost, String node) {
        return sum(HOST_THEN_COUNT
                .matcher(execHost)
                .results()
                .filter(item -> item.group(1).equals(node))
                .mapToInt(item -> Integer.parseInt(item.group(2))));
    }

    /** Stops at the largest int. */
    static int sum(IntStream cores) {
        return (int) Math.min(Integer.MAX_VALUE, cores.asLongStream().sum());
    }
}
