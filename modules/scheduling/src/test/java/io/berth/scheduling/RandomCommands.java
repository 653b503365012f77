package io.berth.scheduling;

import static io.berth.scheduling.Draft.gpuMemory;
import static io.berth.scheduling.Draft.gpuSlot;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.Draft.job;
import static io.berth.scheduling.FakeCluster.code;
import static io.berth.scheduling.FakeCluster.withoutStatus;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BerthException;
import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.RemoveSchedule;
import io.berth.api.records.AttemptId;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.JobRecord;
import io.berth.api.records.Settlement;
import io.berth.api.records.StopCause;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Everything that users, workers and crashes can do to a cluster, drawn from a seed and audited. */
final class RandomCommands {
    private static final List<String> USERS = List.of("ada", "ada", "bob", "cy");
    private static final List<String> REQUIREMENTS =
            List.of("ad.gpu_count >= 2", "ad.name != 'n0'", "ad.available_mem_mb > 0");
    private static final List<Duration> PAUSES =
            List.of(Duration.ZERO, ofMillis(300), ofSeconds(7), ofMinutes(4), ofMinutes(40));
    private static final List<Duration> SHORT_PAUSES =
            List.of(Duration.ZERO, Duration.ZERO, ofMillis(300), ofSeconds(3), ofSeconds(12));
    private static final List<Duration> WALLTIMES = List.of(Duration.ZERO, ofMinutes(10), ofHours(1), ofHours(5));

    final FakeCluster cluster;
    private final Random random;
    private final Auditor auditor;
    private final boolean badNetwork;

    /** With a bad network, workers are cut off and orders come late, over minutes instead of hours. */
    RandomCommands(long seed, boolean badNetwork) {
        this.badNetwork = badNetwork;
        this.random = new Random(seed);

        Map<String, String> settings = new HashMap<>();
        oneIn(3, () -> settings.put("USER_JOBS", pick(List.of("1", "3"))));
        oneIn(3, () -> settings.put("USER_GPUS", pick(List.of("1", "2", "4"))));
        oneIn(5, () -> settings.put("MAX_QUEUE_SIZE", "8"));
        oneIn(3, () -> settings.put("AGEING", "5m"));
        settings.put("NODE_TIMEOUT", "20s");
        cluster = badNetwork ? FakeCluster.withHeartbeats(settings) : new FakeCluster(settings);
        auditor = new Auditor(cluster);
        cluster.afterDecision = auditor::check;
        IntStream.range(0, 1 + random.nextInt(3)).forEach(node -> cluster.join(worker("n" + node)));
    }

    /** Lets time pass, and makes one decision about whatever happens then. */
    void step() {
        cluster.advance(pick(badNetwork ? SHORT_PAUSES : PAUSES));
        if (badNetwork) {
            upsetNetwork();
        }
        int choice = random.nextInt(100);
        if (choice < 3) {
            cluster.restartAfter(pick(PAUSES));
        } else if (choice < 5) {
            crashBeforeCommitting();
        } else if (choice < 7) {
            cluster.losingOrders = true;
            cluster.commit();
        } else {
            cluster.inOneBatch(() -> {
                oneIn(10, () -> politely(this::revive));
                IntStream.range(0, 1 + random.nextInt(2)).forEach(command -> politely(this::command));
            });
        }
    }

    /** Does as the pool is told, but for pilots that are killed. */
    void tend(FakePool pool) {
        List<FakeWorker> pilots = cluster.workers.stream()
                .filter(worker -> worker.offer.hasPilot() && !worker.cutOff)
                .toList();
        if (!pilots.isEmpty() && random.nextInt(8) == 0) {
            pool.end(pick(pilots));
        } else if (pool.wanted() > 0 && random.nextInt(3) == 0) {
            assertThat(pilots.size()).isLessThan(pool.report.getPool().getMaxWorkers());
            pool.join();
        }
    }

    private void upsetNetwork() {
        FakeWorker worker = pick(cluster.workers);
        oneIn(worker.cutOff ? 4 : 10, () -> worker.cutOff = !worker.cutOff);
        oneIn(cluster.losingOrders ? 5 : 25, () -> cluster.losingOrders = !cluster.losingOrders);
        oneIn(8, () -> {
            Collections.shuffle(cluster.lostOrders, random);
            cluster.deliverLostOrders();
        });
        oneIn(4, cluster::obeyStops);
    }

    private void crashBeforeCommitting() {
        cluster.batching = true;
        politely(() -> cluster.send(draft()));
        cluster.cancel(anyJob());
        cluster.workers.stream()
                .filter(worker -> badNetwork || !worker.cutOff)
                .forEach(worker -> cluster.scheduler.report(worker.report(true, cluster.now), cluster.now));
        cluster.scheduler.decide(cluster.now);
        cluster.batching = false;
        cluster.restart();
    }

    private void command() {
        int choice = random.nextInt(100);
        if (choice < 35) {
            cluster.send(draft());
        } else if (choice < 70) {
            endAnAttempt(pick(cluster.workers));
        } else if (choice < 78) {
            disturb(pick(cluster.workers));
        } else {
            pick(List.<Runnable>of(
                            () -> cluster.cancel(anyJob()),
                            () -> cluster.cancel(anyJob(), random.nextInt(8)),
                            () -> cluster.cancel(anyJob(), random.nextInt(8)),
                            this::settle,
                            this::settle,
                            () -> cluster.hold(anyJob()),
                            () -> cluster.release(anyJob()),
                            () -> cluster.setPriority(anyJob(), random.nextInt(20)),
                            () -> cluster.setWalltime(anyJob(), pick(WALLTIMES)),
                            () -> cluster.dryRun(draft()),
                            () -> cluster.setDrained(
                                    "n" + random.nextInt(3), random.nextInt(3) == 0, pick(List.of("", "a fan"))),
                            () -> cluster.send(draft().every("every", ofHours(1))),
                            () -> cluster.scheduler.removeSchedule(RemoveSchedule.newBuilder()
                                    .setName("every")
                                    .setByAdmin(true)
                                    .build())))
                    .run();
        }
    }

    /** Mostly something that runs. */
    private void settle() {
        List<AttemptId> running = cluster.running();
        AttemptId attempt = running.isEmpty() || random.nextInt(5) == 0
                ? Ids.attempt(anyJob(), random.nextInt(3), 1)
                : pick(running);
        JobRef.Builder target = Ids.job(attempt.getJob()).toBuilder();
        oneIn(2, () -> target.setTask(attempt.getIndex()));
        cluster.settle(target.build(), Settlement.newBuilder().setSuccess(random.nextBoolean()));
    }

    private void revive() {
        List<JobRecord> ended = cluster.disk.jobs.values().stream()
                .filter(job -> JobStates.hasEnded(job.getState()))
                .toList();
        if (!ended.isEmpty()) {
            long job = pick(ended).getId();
            boolean whole = random.nextInt(3) > 0;
            cluster.retry(job, task -> whole || random.nextBoolean());
            auditor.noteRevival(job);
        }
    }

    private void endAnAttempt(FakeWorker worker) {
        if (!worker.running().isEmpty()) {
            Exit.Builder exit = pick(List.of(
                    code(0),
                    code(0),
                    code(0),
                    code(1),
                    code(1),
                    code(143).setStopCause(StopCause.STOP_WALLTIME),
                    withoutStatus(Exit.Kind.NOT_STARTED, "refused"),
                    withoutStatus(Exit.Kind.UNKNOWN, "lost")));
            worker.end(pick(worker.running()).getId(), exit, cluster.now);
        }
        cluster.report(worker, false);
    }

    private void disturb(FakeWorker worker) {
        if (worker.cutOff) {
            return;
        }
        worker.problem = random.nextInt(4) == 0 ? "sick" : "";
        worker.sample.setGpuProblem(random.nextInt(4) == 0 ? "blind" : "").setAvailableMemoryMb(random.nextInt(2));
        worker.sample.clearGpus().setForeignCpuMillis(pick(List.of(0, 0, 0, 1000, 4000)));
        for (GpuDevice gpu : worker.offer.getGpusList()) {
            oneIn(8, () -> worker.sample.addGpusBuilder().setGpuId(gpu.getId()).setOutsider("is borrowed"));
            oneIn(16, () -> worker.sample.addGpusBuilder().setGpuId(gpu.getId()).setFault("is broken"));
        }
        worker.lacksDirectories = random.nextInt(3) == 0;
        worker.unknownOwner = pick(List.of("", "", "cy", "ada"));
        oneIn(4, worker::reboot);
        cluster.report(worker, true);
    }

    private FakeWorker worker(String name) {
        FakeWorker worker = new FakeWorker(name, random.nextInt(5), 2 + random.nextInt(7), 4096);
        worker.offer
                .getGpusBuilderList()
                .forEach(gpu -> gpu.setSlots(random.nextInt(4))
                        .setVendor(pick(List.of("nvidia", "nvidia", "nvidia", "amd")))
                        .setModel(pick(List.of("T4", "A100")))
                        .setMemoryMb(pick(List.of(12_288, 24_576))));

        return worker.maxJobs(pick(List.of(0, 0, 0, 1, 3)));
    }

    private Draft draft() {
        Draft draft = random.nextInt(5) == 0
                ? pick(List.of(
                        gpuSlot(),
                        gpuMemory(8),
                        gpuMemory(16),
                        gpus(1).model("t4"),
                        gpus(1).forceGpus(1),
                        gpus(0.5).preferGpus(2)))
                : job(
                        pick(List.of(0.0, 0.25, 0.5, 1.0, 1.0, 2.0, 4.0)),
                        random.nextInt(5) / 2.0,
                        1024 * random.nextInt(3));
        draft.by(pick(USERS))
                .priority(8 + random.nextInt(3))
                .walltime(pick(WALLTIMES))
                .retries(random.nextInt(3));
        if (random.nextInt(4) == 0) {
            draft.gang(1 + random.nextInt(3));
        } else {
            oneIn(
                    4,
                    () -> draft.array(1, 1 + random.nextInt(7), 1 + random.nextInt(2))
                            .atOnce(random.nextInt(3)));
        }
        oneIn(2, () -> draft.in("/home"));
        oneIn(6, () -> draft.require(pick(REQUIREMENTS)));
        oneIn(10, () -> draft.prefer(pick(REQUIREMENTS)));
        oneIn(6, () -> draft.after(anyJob()));
        oneIn(8, () -> draft.afterAny(anyJob(), anyJob()));
        oneIn(10, () -> draft.delay(pick(PAUSES)));
        oneIn(10, () -> draft.prefer("ad.pool == 'hpc'"));
        oneIn(15, draft::held);
        oneIn(15, draft::exclusive);
        return draft;
    }

    /** Mostly a live one. */
    private long anyJob() {
        List<JobRecord> live = cluster.disk.liveJobs();
        return live.isEmpty() || random.nextInt(5) == 0
                ? 1 + random.nextInt(cluster.disk.jobs.size() + 1)
                : pick(live).getId();
    }

    private void oneIn(int chances, Runnable action) {
        if (random.nextInt(chances) == 0) {
            action.run();
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static void politely(Runnable command) {
        try {
            command.run();
        } catch (BerthException expected) {
            // Random commands are often refused, which must leave the invariants whole.
        }
    }
}
