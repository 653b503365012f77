package io.berth.bench;

import io.berth.api.Units;
import io.berth.api.records.Changes;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.time.Duration;
import java.util.stream.IntStream;

/**
 * One measurement of the core alone, for a JVM of its own. It prints a line for each figure: a name, a space and a
 * number. Only the time spent in the core counts.
 */
public final class CoreTrial {
    private static final double MIB = 1 << 20;

    private final int nodes;
    private final int waitingTasks;
    private final int events;

    private CoreTrial(int nodes, int waitingTasks, int events) {
        this.nodes = nodes;
        this.waitingTasks = waitingTasks;
        this.events = events;
    }

    /** The arguments are the trial, the nodes, the waiting tasks, and the events to time after as many to warm up. */
    public static void main(String[] arguments) {
        CoreTrial trial = new CoreTrial(
                Integer.parseInt(arguments[1]), Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]));
        switch (arguments[0]) {
            case "full" -> trial.full();
            case "stuck" -> trial.stuck();
            case "empty" -> trial.empty();
            case "failover" -> trial.failover();
            default -> throw new IllegalArgumentException("no such trial: " + arguments[0]);
        }
    }

    /** Each exit is followed by placements, and those by submissions that keep the queue at its length. */
    private void full() {
        BusySite site = new BusySite(nodes, changes -> {});
        site.fillQueue(waitingTasks);
        site.decide();
        measure("exit", site, events, () -> {
            site.endNextTask();
            site.decide();
            site.fillQueue(waitingTasks);
        });
        print("allocated", 100 * Units.gpus(site.cluster().grantedGpuMillionths()) / (8.0 * nodes));
        int beats = Math.max(1, events / nodes / 4);
        print("heartbeat.micros", microsEach(site, beats, site::beatHearts) / nodes);
    }

    /** No waiting task fits, though exits keep making room. Other jobs fill the cluster again, off the clock. */
    private void stuck() {
        BusySite site = new BusySite(nodes, changes -> {});
        site.addUnplaceable(waitingTasks);
        Duration spent = Duration.ZERO;
        for (int exit = -events; exit < events; exit++) {
            if (site.runningTasks() == 0) {
                IntStream.range(0, 3 * nodes).forEach(job -> site.submitSeparateJob());
                site.decide();
            }
            Duration before = site.cluster().timeInCore();
            site.endNextTask();
            site.decide();
            spent = exit < 0 ? spent : spent.plus(site.cluster().timeInCore()).minus(before);
        }
        print("exit.micros", micros(spent) / events);
        print("submission.micros", microsEach(site, Math.max(1, events / 10), () -> {
            long job = site.submitUnplaceableJob();
            site.decide();
            site.cluster().cancel(job);
        }));
    }

    /** First jobs come and go on a cluster that is about a tenth full. Then a long queue meets an empty cluster. */
    private void empty() {
        BusySite quiet = new BusySite(nodes, changes -> {});
        IntStream.range(0, Math.max(1, nodes / 2)).forEach(job -> quiet.submitSeparateJob());
        quiet.decide();
        measure("submission", quiet, events, () -> {
            quiet.submitSeparateJob();
            quiet.decide();
            for (int ended = 0; quiet.runningTasks() > (ended == 0 ? 0 : nodes / 2); ended++) {
                quiet.endNextTask();
                quiet.decide();
            }
        });
        // The first three fillings warm up.
        double rate = 0;
        for (int round = 0; round < 4; round++) {
            BusySite site = new BusySite(nodes, changes -> {});
            site.fillQueue(waitingTasks);
            double micros = microsOf(site, site::decide);
            rate = site.placements() / micros * 1e6;
        }
        print("fill.rate", rate);
    }

    /** A new leader takes over a full cluster. The records have been read and parsed, and the JVM is partly warm. */
    private void failover() {
        LiveRecords disk = new LiveRecords();
        BusySite site = new BusySite(nodes, disk::commit);
        site.fillQueue(waitingTasks);
        site.decide();
        SimulatedCluster cluster = site.cluster();
        cluster.takeOver(Changes.getDefaultInstance());
        long withoutCore = usedHeap();
        print("rebuild.millis", millisUntilDecided(site, () -> cluster.takeOver(disk.read())));
        print("registration.millis", millisUntilDecided(site, cluster::registerWorkers));
        print("heap.mib", (usedHeap() - withoutCore) / MIB);
        print("running", site.runningTasks());
    }

    private static void measure(String name, BusySite site, int times, Runnable event) {
        repeat(times, event);
        long placed = site.placements();
        double micros = microsOf(site, () -> repeat(times, event));
        print(name + ".micros", micros / times);
        print(name + ".rate", (site.placements() - placed) / micros * 1e6);
    }

    private static double microsEach(BusySite site, int times, Runnable event) {
        repeat(times, event);
        return microsOf(site, () -> repeat(times, event)) / times;
    }

    private static double microsOf(BusySite site, Runnable work) {
        Duration before = site.cluster().timeInCore();
        work.run();
        return micros(site.cluster().timeInCore().minus(before));
    }

    private static double millisUntilDecided(BusySite site, Runnable event) {
        return (microsOf(site, event) + microsOf(site, site::decide)) / 1000;
    }

    private static double micros(Duration time) {
        return time.toNanos() / 1e3;
    }

    private static void repeat(int times, Runnable event) {
        IntStream.range(0, times).forEach(time -> event.run());
    }

    private static long usedHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        // The present usage would count this thread's whole allocation buffer.
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    private static void print(String figure, double value) {
        System.out.println(figure + " " + value);
    }
}
