package io.berth.bench;

import io.berth.api.records.Changes;
import io.berth.api.records.JobDraft;
import io.berth.bench.SimulatedCluster.RunningTask;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A {@link LargeSite} at work. The core decides after every event, though a daemon under load would batch them. */
final class BusySite {
    private static final long SEED = 1;

    private record End(long time, RunningTask task) {}

    private final LargeSite site = new LargeSite(SEED);
    private final SimulatedCluster cluster;
    private final PriorityQueue<End> ends = new PriorityQueue<>(Comparator.comparingLong(End::time));
    private long now;
    private long placements;
    private long separateJobsWaiting;
    private long arrayTasksWaiting;

    BusySite(int nodes, Consumer<Changes> disk) {
        cluster = new SimulatedCluster(Simulate.policy(Map.of()), LargeSite.nodes(nodes), disk);
    }

    SimulatedCluster cluster() {
        return cluster;
    }

    long placements() {
        return placements;
    }

    int runningTasks() {
        return ends.size();
    }

    /** Submits until that many tasks wait: a tenth of them as separate jobs, and the rest in arrays. */
    void fillQueue(int tasks) {
        while (separateJobsWaiting < tasks / 10) {
            submitSeparateJob();
        }
        while (arrayTasksWaiting < tasks - tasks / 10) {
            JobDraft array = site.array();
            cluster.submit(array);
            arrayTasksWaiting += array.getJob().getSpec().getTaskCount();
        }
    }

    /** The same mix, of jobs that no node will take. They do not count as waiting. */
    void addUnplaceable(int tasks) {
        IntStream.range(0, tasks / 10).forEach(job -> submitUnplaceableJob());
        for (int left = tasks - tasks / 10; left > 0; ) {
            JobDraft array = LargeSite.unplaceable(site.array());
            cluster.submit(array);
            left -= array.getJob().getSpec().getTaskCount();
        }
    }

    void submitSeparateJob() {
        cluster.submit(site.separateJob());
        separateJobsWaiting++;
    }

    /** Returns its id. */
    long submitUnplaceableJob() {
        return cluster.submit(LargeSite.unplaceable(site.separateJob()));
    }

    /** Moves on to the next exit, and reports it. */
    void endNextTask() {
        End end = ends.remove();
        now = Math.max(now, end.time());
        cluster.advanceTo(now);
        cluster.finish(end.task());
    }

    /** What starts is confirmed by its worker, and that is followed by a decision too. */
    void decide() {
        for (List<RunningTask> started = cluster.decide(); !started.isEmpty(); started = cluster.decide()) {
            started.forEach(this::onStart);
        }
    }

    /** Every worker reports once, with a new sample. */
    void beatHearts() {
        now += 2000;
        cluster.advanceTo(now);
        for (SimulatedWorker worker : cluster.workers()) {
            cluster.heartbeat(worker);
            decide();
        }
    }

    private void onStart(RunningTask task) {
        cluster.confirmStart(task);
        ends.add(new End(now + site.runMs(task.launch()), task));
        placements++;
        if (task.launch().getSpec().hasArray()) {
            arrayTasksWaiting--;
        } else if (task.launch().getId().getIndex() == 0) {
            separateJobsWaiting--;
        }
    }
}
