package io.berth.batch.script.step;

import io.berth.api.Limits;
import io.berth.api.Text;
import io.berth.batch.script.HostList;
import io.berth.batch.script.TaskLayout;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where the tasks of one call of srun go. Pure.
 *
 * @param hosts of the whole job, by rank
 * @param ranks those that the step uses
 * @param gpusPerTask 0 if each task sees all of its node's
 */
record Step(List<String> hosts, List<Integer> ranks, TaskLayout layout, int gpusPerTask) {
    /** Throws an {@link IllegalArgumentException} with a sentence for the user. */
    static Step plan(SrunOptions asked, Surroundings script) {
        List<String> hosts = HostList.expand(script.variable("SLURM_JOB_NODELIST"));
        require(!hosts.isEmpty(), "SLURM_JOB_NODELIST is not set, so the job's nodes are unknown.");
        require(hosts.size() <= Limits.GANG_NODES, "SLURM_JOB_NODELIST names more nodes than a job can have.");
        TaskLayout job = new TaskLayout(Math.max(hosts.size(), script.number("SLURM_NTASKS")), hosts.size());
        List<Integer> ranks = chooseRanks(asked, hosts);
        int perNode = asked.tasksPerNode > 0 ? asked.tasksPerNode : job.tasksOn(0);
        boolean wholeJob = asked.tasksPerNode == 0 && ranks.size() == hosts.size();
        TaskLayout layout = new TaskLayout(
                asked.tasks > 0 ? asked.tasks : wholeJob ? job.tasks() : perNode * ranks.size(), ranks.size());

        int cpus = script.number("SLURM_CPUS_ON_NODE");
        long wanted = (long) layout.tasksOn(0) * Math.max(1, asked.cpusPerTask);
        require(
                asked.overcommit || wanted <= Math.max(cpus, job.tasksOn(0)),
                "the step needs " + wanted + " CPUs on a node, and the job has " + cpus + " on each.");
        boolean placed = !asked.hosts.isEmpty() || asked.firstNode > 0;
        require(
                !asked.exclusive || placed || layout.tasks() >= job.tasks(),
                "--exclusive and --exact cannot be honoured for part of a job: steps do not wait for each other, or spread out by themselves. Name each step's node with -w, or submit an array.");
        return new Step(hosts, ranks, layout, gpusPerTask(asked, script, layout));
    }

    private static List<Integer> chooseRanks(SrunOptions asked, List<String> hosts) {
        Set<Integer> ranks = new LinkedHashSet<>();
        for (String host : asked.hosts) {
            require(
                    hosts.contains(host),
                    "'" + host + "' is not one of the job's nodes, which are " + String.join(", ", hosts) + ".");
            // Two nodes can be on one host.
            IntStream.range(0, hosts.size())
                    .filter(rank -> hosts.get(rank).equals(host) && !ranks.contains(rank))
                    .findFirst()
                    .ifPresent(ranks::add);
        }
        int named = ranks.size();
        IntStream.range(asked.firstNode, hosts.size())
                .filter(rank -> !asked.excludedHosts.contains(hosts.get(rank)))
                .forEach(ranks::add);
        int count = asked.nodes > 0
                ? asked.nodes
                : named > 0
                        ? named
                        : asked.tasks > 0 && asked.tasksPerNode > 0
                                ? (asked.tasks + asked.tasksPerNode - 1) / asked.tasksPerNode
                                : Math.max(1, ranks.size());
        require(
                count <= ranks.size(),
                "the step needs " + Text.count(count, "node") + ", and the job has " + ranks.size() + " for it.");
        return ranks.stream()
                .limit(asked.tasks > 0 ? Math.min(count, asked.tasks) : count)
                .sorted()
                .toList();
    }

    private static int gpusPerTask(SrunOptions asked, Surroundings script, TaskLayout layout) {
        int onNode = script.number("SLURM_GPUS_ON_NODE");
        require(
                (asked.gpusPerNode == 0 || asked.gpusPerNode == onNode)
                        && (asked.gpus == 0 || asked.gpus == onNode * layout.nodes()),
                "a step gets all the job's GPUs on each of its nodes, which is " + onNode
                        + ", and cannot ask for another number. Use --gpus-per-task, or submit an array.");
        int perTask = asked.gpusPerTask > 0 ? asked.gpusPerTask : script.number("SLURM_GPUS_PER_TASK");
        require(
                (long) perTask * layout.tasksOn(0) <= onNode,
                "the step needs " + Text.count((double) perTask * layout.tasksOn(0), "GPU")
                        + " on a node, and the job has " + onNode + " on each.");
        return asked.unboundGpus ? 0 : perTask;
    }

    /** As NAME=VALUE, for the task that has this place on the step's node of this number. */
    List<String> variables(int node, int place, long stepId) {
        int first = layout.firstTaskOn(node);
        List<String> variables = new ArrayList<>();
        BiConsumer<String, Object> put = (names, value) ->
                Stream.of(names.split(" ", -1)).forEach(name -> variables.add("SLURM_" + name + "=" + value));
        put.accept("PROCID", first + place);
        put.accept("LOCALID", place);
        put.accept("NODEID", node);
        put.accept(
                "GTIDS",
                IntStream.range(first, first + layout.tasksOn(node))
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(",")));
        put.accept("NTASKS NPROCS STEP_NUM_TASKS", layout.tasks());
        put.accept("NNODES STEP_NUM_NODES", layout.nodes());
        put.accept("TASKS_PER_NODE STEP_TASKS_PER_NODE", layout.describe());
        put.accept("STEP_NODELIST", ranks.stream().map(hosts::get).collect(Collectors.joining(",")));
        put.accept("STEP_ID STEPID", stepId);
        put.accept("LAUNCH_NODE_IPADDR", hosts.get(0));
        if (gpusPerTask > 0) {
            put.accept("GPUS_ON_NODE", gpusPerTask * layout.tasksOn(node));
        }
        return variables;
    }

    private static void require(boolean condition, String sentence) {
        if (!condition) {
            throw new IllegalArgumentException(sentence);
        }
    }
}
