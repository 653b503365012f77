package io.berth.bench;

import io.berth.api.Units;
import io.berth.config.Policy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/**
 * The experiment of Weng et al., "Beware of Fragmentation" (USENIX ATC 2023): more pods than the cluster can hold are
 * offered one by one, none ever ends, and one that does not start at once is dropped.
 */
final class PackingExperiment {
    static final int DEMAND_PERCENT = 130;
    static final int SEEDS = 10;
    static final long FIRST_SEED = 42;

    private PackingExperiment() {}

    /** The share of GPU capacity that ends up allocated, for each seed in turn. */
    static double[] allocatedShares(OpenbTrace trace, Policy policy, long firstSeed) {
        long capacity = (long) trace.gpus() * Units.WHOLE_GPU;
        return LongStream.range(0, SEEDS)
                .parallel()
                .mapToObj(turn -> sample(trace.pods(), capacity * DEMAND_PERCENT / 100, firstSeed + turn))
                .mapToDouble(pods -> (double) allocatedMillionths(trace.machines(), pods, policy) / capacity)
                .toArray();
    }

    /** The pods shuffled, then more drawn from them at random, ending before the first that would exceed the demand. */
    static List<Pod> sample(List<Pod> pods, long demandMillionths, long seed) {
        Random random = new Random(seed);
        List<Pod> shuffled = new ArrayList<>(pods);
        Collections.shuffle(shuffled, random);
        List<Pod> sample = new ArrayList<>();
        long asked = 0;
        while (true) {
            Pod pod = shuffled.get(sample.size() < pods.size() ? sample.size() : random.nextInt(pods.size()));
            asked += pod.gpuMillionths();
            if (asked > demandMillionths) {
                return sample;
            }
            sample.add(pod);
        }
    }

    static long allocatedMillionths(List<NodeHardware> machines, List<Pod> pods, Policy policy) {
        SimulatedCluster cluster = new SimulatedCluster(policy, machines);
        for (Pod pod : pods) {
            long job = cluster.submit(pod.spec(), "user", 0);
            if (cluster.decide().isEmpty()) {
                cluster.cancel(job);
            }
        }
        return cluster.grantedGpuMillionths();
    }
}
