package io.berth.bench.speed;

import io.berth.api.v1.ArrayRange;
import io.berth.api.v1.ListNodesRequest;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.NodeState;
import io.berth.api.v1.SubmitRequest;
import io.berth.config.NodeLock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** Three masters with a few real workers, and then with many. All share this machine, so its cores bound every figure. */
final class ManyWorkers implements Benchmark {
    private static final int MASTERS = 3;
    private static final int FEW = 2;
    private static final int MANY = 32;
    private static final int TASKS = 2000;
    private static final int IDLE_SECONDS = 10;

    private static final SubmitRequest TRUE =
            SubmitRequest.newBuilder().addArgv("/bin/true").build();

    @Override
    public String name() {
        return "workers";
    }

    @Override
    public boolean isOnlyOnRequest() {
        return true;
    }

    @Override
    public void run(Stage stage, Results results) {
        BerthCluster cluster = new BerthCluster(stage, "cluster", MASTERS, "cpus: 4", "gpus: 0");
        for (int workers : List.of(FEW, FEW + stage.scaled(MANY - FEW))) {
            while (cluster.nodes().size() < MASTERS + workers) {
                // Dozens of optimizing compilers would keep this one machine busy for many minutes.
                cluster.join("worker")
                        .command("start", "--detach")
                        .where("BERTH_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
                        .run();
            }
            stage.say(workers + " workers have started");
            measure(stage, cluster, results, workers + " workers: ");
        }
    }

    private static void measure(Stage stage, BerthCluster cluster, Results results, String size) {
        BerthNode worker = cluster.nodes().get(MASTERS);
        Api api = worker.connect();
        awaitWhole(cluster, api);

        int tasks = stage.scaled(TASKS);
        SubmitRequest array = TRUE.toBuilder()
                .setArray(ArrayRange.newBuilder().setFirst(1).setLast(tasks))
                .build();
        api.awaitSuccess(api.submit(array));
        Rounds rounds = new Rounds(stage);
        rounds.add("tasks/s", () -> tasks / Rounds.seconds(() -> api.awaitSuccess(api.submit(array))));
        rounds.run();
        results.add(size + "short tasks", rounds.median("tasks/s"), "tasks/s");

        List<Footprint> footprints = List.of(Footprint.of(cluster.leader()), Footprint.of(worker));
        List<Double> idle = Footprint.cpuPercentOver(Duration.ofSeconds(stage.scaled(IDLE_SECONDS)), footprints);
        results.add(size + "the leader's memory", footprints.get(0).residentMib(), "MiB");
        results.add(size + "a worker's memory", footprints.get(1).residentMib(), "MiB");
        results.add(size + "the leader's CPU, just after the work", idle.get(0), "% of a core");
        results.add(size + "a worker's CPU, just after the work", idle.get(1), "% of a core");

        results.add(size + "a job runs after the leader is killed", failover(stage, cluster, api, "KILL"), "s");
        results.add(size + "a job runs after the leader is frozen", failover(stage, cluster, api, "STOP"), "s");
    }

    /** Seconds from the signal until a job that is submitted after it has ended. The cluster is then made whole again. */
    private static double failover(Stage stage, BerthCluster cluster, Api api, String signal) {
        BerthNode leader = cluster.leader();
        ProcessHandle daemon = Footprint.of(leader).processes().get(0);
        SubmitRequest once =
                TRUE.toBuilder().setKey(UUID.randomUUID().toString()).build();
        stage.program("bash", "-c", "kill -" + signal + " " + daemon.pid()).run();
        double seconds;
        try {
            seconds = Rounds.seconds(() ->
                    Stage.await("a job runs", () -> succeeds(() -> api.awaitSuccess(api.submit(once)))));
        } finally {
            daemon.destroyForcibly();
        }
        Stage.await("the old leader is gone", () -> !NodeLock.isHeld(leader.home()));
        leader.start();
        awaitWhole(cluster, api);
        return seconds;
    }

    private static void awaitWhole(BerthCluster cluster, Api api) {
        Stage.await(
                "every node is ready", () -> readyNodes(api) == cluster.nodes().size());
    }

    private static long readyNodes(Api api) {
        try {
            return api
                    .call("ListNodes", ListNodesRequest.getDefaultInstance(), ListNodesResponse.parser())
                    .getNodesList()
                    .stream()
                    .filter(node -> node.getState() == NodeState.READY)
                    .count();
        } catch (BenchException noLeaderYet) {
            return 0;
        }
    }

    private static boolean succeeds(Runnable call) {
        try {
            call.run();
            return true;
        } catch (BenchException noLeaderYet) {
            return false;
        }
    }
}
