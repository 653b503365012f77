package io.berth.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A round passes over most of a long queue unseen. The auditor's full search must find nothing that it missed. */
class LongQueueTest {
    private static final List<Double> GPUS = List.of(0.0, 0.5, 1.0, 1.0, 2.0, 4.0);
    private static final List<String> USERS = List.of("ada", "bob", "cy", "dee");

    @ParameterizedTest
    @CsvSource({"1, 0, 0", "2, 30, 0", "3, 30, 14"})
    void nothingThatCouldStartIsLeftWaiting(long seed, int walltimeMinutes, int userGpus) {
        Random random = new Random(seed);
        FakeCluster cluster =
                new FakeCluster(userGpus == 0 ? Map.of() : Map.of("USER_GPUS", Integer.toString(userGpus)));
        cluster.afterDecision = new Auditor(cluster)::check;
        cluster.inOneBatch(() -> {
            IntStream.range(0, 12)
                    .forEach(node -> cluster.join(FakeWorker.of("n" + node, 4).gpuMemory(24, 24, 24, 24)));
            IntStream.range(0, 80).forEach(job -> cluster.send(draft(random, walltimeMinutes)));
        });

        for (int step = 0; step < 40; step++) {
            cluster.advance(Duration.ofMinutes(1));
            int exits = step % 20 == 19 ? 15 : 1;
            cluster.inOneBatch(() -> {
                List<Long> running = new ArrayList<>(cluster.runningJobs());
                Collections.shuffle(running, random);
                for (long job : running.subList(0, exits)) {
                    cluster.finish(job);
                    cluster.send(draft(random, walltimeMinutes));
                }
            });
        }

        assertThat(cluster.launches()).hasSizeGreaterThan(80);
        assertThat(cluster.scheduler.waitingJobs()).isGreaterThan(20);
    }

    private static Draft draft(Random random, int walltimeMinutes) {
        return Draft.job(GPUS.get(random.nextInt(GPUS.size())), 1 + random.nextInt(3), 4096 * random.nextInt(2))
                .require(random.nextInt(4) == 0 ? "ad.name < 'n4'" : "")
                .by(USERS.get(random.nextInt(USERS.size())))
                .walltime(Duration.ofMinutes((long) walltimeMinutes * random.nextInt(4)));
    }
}
