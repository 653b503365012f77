package io.berth.verticles.monitor;

import io.berth.api.Timestamps;
import io.berth.api.bus.ClusterLoad;
import io.berth.api.bus.Happenings;
import io.berth.api.v1.Activity;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.JobState;
import io.berth.api.v1.Node;
import io.berth.api.v1.NodeState;
import java.time.Duration;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The samples of the last hour. Their times are whole intervals since 1970, so that those of several masters merge.
 * One thread owns it.
 */
final class ActivityRing {
    static final int INTERVAL_SECONDS = 10;

    private static final long INTERVAL_MS = INTERVAL_SECONDS * 1000L;
    private static final long SPAN_SECONDS = Duration.ofHours(1).toSeconds();

    private final NavigableMap<Long, Activity.Sample> bySecond = new TreeMap<>();
    private Activity.Sample.Builder next = Activity.Sample.newBuilder();

    /** At least half an interval, so that a timer that rang early does not ring twice. */
    static long untilNextSampleMs(long now) {
        return nearestSampleTime(now) + INTERVAL_MS - now;
    }

    void count(Happenings happenings) {
        for (Happenings.Finish finish : happenings.getFinishesList()) {
            if (finish.getState() == JobState.COMPLETED) {
                next.setCompletedTasks(next.getCompletedTasks() + 1);
            } else {
                next.setFailedTasks(next.getFailedTasks() + 1);
            }
        }
    }

    /** Ends an interval with a sample. A node that cannot be reached adds neither capacity nor use. */
    void sample(ClusterLoad load, long now) {
        next.setTime(Timestamps.ofMillis(nearestSampleTime(now)))
                .setWaitingJobs(load.getWaitingJobs())
                .setRunningTasks(load.getRunningTasks());
        load.getWorkersList().stream()
                .filter(node -> node.getState() != NodeState.UNREACHABLE)
                .forEach(this::add);
        bySecond.put(next.getTime().getSeconds(), next.build());
        skip();
        trim(now);
    }

    /** Ends an interval without one. */
    void skip() {
        next = Activity.Sample.newBuilder();
    }

    /** Fills the gaps from another ring. */
    void merge(Activity other, long now) {
        other.getSamplesList().stream()
                .filter(sample -> sample.getTime().getSeconds() % INTERVAL_SECONDS == 0)
                .forEach(sample -> bySecond.putIfAbsent(sample.getTime().getSeconds(), sample));
        trim(now);
    }

    Activity read(long now) {
        trim(now);
        return Activity.newBuilder()
                .setIntervalSeconds(INTERVAL_SECONDS)
                .addAllSamples(bySecond.values())
                .build();
    }

    private void add(Node node) {
        next.setCpus(next.getCpus() + node.getCpus())
                .setReservedCpus(next.getReservedCpus() + node.getReservedCpus())
                .setGpus(next.getGpus() + node.getGpusCount());
        for (Gpu gpu : node.getGpusList()) {
            next.setReservedGpus(next.getReservedGpus() + gpu.getReserved());
            if (gpu.hasUtilizationPercent()) {
                next.setUsedGpus(next.getUsedGpus() + gpu.getUtilizationPercent() / 100.0);
            }
        }
    }

    /** The future goes too, since the clock may have been set back. */
    private void trim(long now) {
        long latest = nearestSampleTime(now) / 1000;
        bySecond.headMap(latest - SPAN_SECONDS, true).clear();
        bySecond.tailMap(latest, false).clear();
    }

    private static long nearestSampleTime(long now) {
        return Math.floorDiv(now + INTERVAL_MS / 2, INTERVAL_MS) * INTERVAL_MS;
    }
}
