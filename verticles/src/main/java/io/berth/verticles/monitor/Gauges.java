package io.berth.verticles.monitor;

import io.berth.api.bus.ClusterLoad;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.Node;
import io.berth.api.v1.NodeState;
import io.berth.api.v1.Pilot;
import io.berth.api.v1.Pool;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The gauges of one scrape. They have a registry of their own, so that no series can outlive its subject. */
final class Gauges {
    private static final double BYTES_PER_MB = 1 << 20;
    private static final Set<Pilot.Stage> STAGES =
            EnumSet.complementOf(EnumSet.of(Pilot.Stage.STAGE_UNSPECIFIED, Pilot.Stage.UNRECOGNIZED));

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final String prefix;

    Gauges(String prefix) {
        this.prefix = prefix + "_";
    }

    void addThisNode(boolean ready, boolean leads, long freeDiskBytes) {
        add("ready", "1 if /ready answers 200 on this node.", ready ? 1 : 0);
        add("leader", "1 if this node leads the cluster.", leads ? 1 : 0);
        add("disk_free_bytes", "Free space on the disk of this node's home.", (double) freeDiskBytes);
    }

    void addCluster(ClusterLoad load, int members) {
        add("queue_depth", "Waiting jobs. An array or a gang counts once.", load.getWaitingJobs());
        add("queue_limit", "The setting max_queue_size; 0 is no limit.", load.getMaxWaitingJobs());
        add("running_jobs", "Running tasks.", load.getRunningTasks());
        add("groups_pending", "Waiting gangs.", load.getWaitingGangs());
        add("cluster_nodes", "Masters and workers that the leader can reach, itself included.", members);
    }

    void addNodes(List<Node> workers, List<Node> masters) {
        Map<String, NodeState> states = new HashMap<>();
        workers.forEach(worker -> states.put(worker.getName(), worker.getState()));
        // A master that is away matters even if it has been drained.
        masters.forEach(master -> states.putIfAbsent(master.getName(), master.getState()));
        states.forEach((name, state) -> add(
                "node_state", "1 for the state that a node is in.", 1, Tags.of("node", name, "state", state.name())));
        workers.stream()
                .filter(worker -> worker.getState() != NodeState.UNREACHABLE)
                .forEach(this::addWorker);
    }

    void addPool(Pool pool) {
        Tags name = Tags.of("pool", pool.getName());
        add(
                "pool_state",
                "1 for the state that a pool is in.",
                1,
                name.and("state", pool.getState().name()));
        add("pool_max_workers", "The most pilots that a pool may have.", pool.getMaxWorkers(), name);
        for (Pilot.Stage stage : STAGES) {
            long pilots = pool.getPilotsList().stream()
                    .filter(pilot -> pilot.getStage() == stage)
                    .count();
            add(
                    "pool_pilots",
                    "The pilots of a pool that are at one stage.",
                    (double) pilots,
                    name.and("stage", stage.name()));
        }
    }

    String scrape() {
        return registry.scrape();
    }

    private void addWorker(Node worker) {
        Tags node = Tags.of("node", worker.getName());
        add("node_cpus", "CPUs that a worker offers.", worker.getCpus(), node);
        add("node_reserved_cpus", "CPUs that its tasks hold.", worker.getReservedCpus(), node);
        add("node_memory_bytes", "Memory that a worker offers.", worker.getMemoryMb() * BYTES_PER_MB, node);
        add(
                "node_reserved_memory_bytes",
                "Memory that its tasks hold.",
                worker.getReservedMemoryMb() * BYTES_PER_MB,
                node);
        worker.getGpusList().forEach(gpu -> addGpu(gpu, node.and("gpu", Integer.toString(gpu.getIndex()))));
    }

    /** What is unknown has no series, since 0 would read as idle. */
    private void addGpu(Gpu gpu, Tags card) {
        add("gpu_reserved_ratio", "The share of a GPU that jobs hold.", gpu.getReserved(), card);
        add(
                "gpu_condition",
                "1 for the condition that a GPU is in.",
                1,
                card.and("condition", gpu.getCondition().name(), "model", gpu.getModel()));
        boolean withheld = gpu.getCondition() == Gpu.Condition.OUTSIDER || gpu.getCondition() == Gpu.Condition.SICK;
        add("gpu_withheld", "1 if a GPU takes no new job, being sick or an outsider's.", withheld ? 1 : 0, card);
        if (gpu.hasTemperatureCelsius()) {
            add("gpu_temperature_celsius", "How hot a GPU is.", gpu.getTemperatureCelsius(), card);
        }
        if (gpu.hasUtilizationPercent()) {
            add("gpu_utilization_ratio", "How busy a GPU is.", gpu.getUtilizationPercent() / 100.0, card);
        }
        if (gpu.hasMemoryMb()) {
            add("gpu_memory_bytes", "The memory that a GPU has.", gpu.getMemoryMb() * BYTES_PER_MB, card);
        }
        if (gpu.hasUsedMemoryMb()) {
            add("gpu_used_memory_bytes", "The memory in use on a GPU.", gpu.getUsedMemoryMb() * BYTES_PER_MB, card);
        }
    }

    private void add(String name, String help, double value) {
        add(name, help, value, Tags.empty());
    }

    private void add(String name, String help, double value, Tags labels) {
        Gauge.builder(prefix + name, () -> value).description(help).tags(labels).register(registry);
    }
}
