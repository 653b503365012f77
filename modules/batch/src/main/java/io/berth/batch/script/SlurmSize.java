package io.berth.batch.script;

import io.berth.api.BerthException;
import io.berth.api.Limits;
import io.berth.api.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns Slurm's amounts for each job, task, CPU and GPU into Berth's for each node. */
final class SlurmSize {
    private final Draft draft;
    private final Map<String, Integer> amounts = new HashMap<>();
    private final Map<String, Directive> sources = new HashMap<>();
    private String gpuModel = "";
    private int namedHosts = 1;

    SlurmSize(Draft draft) {
        this.draft = draft;
    }

    /** Returns whether the directive is about size. */
    boolean read(Directive directive) {
        String value = directive.value();
        switch (directive.name()) {
            case "nodes" -> put(directive, Values.fewestNodes(value));
            case "ntasks", "ntasks-per-node", "ntasks-per-gpu", "cpus-per-task", "cpus-per-gpu", "mincpus" ->
                put(directive, Values.number(value, 1, Limits.CPUS));
            case "mem", "mem-per-cpu", "mem-per-gpu" -> {
                amounts.keySet().removeIf(name -> name.startsWith("mem"));
                put(directive, Values.mebibytes(value, 'm'));
            }
            case "gpus", "gpus-per-node", "gpus-per-task" -> {
                if (value.contains(",")) {
                    throw mixedModels(directive);
                }
                putGpus(directive.name(), directive, Values.gpus(value));
            }
            case "gres" -> readGres(directive);
            default -> {
                return false;
            }
        }
        return true;
    }

    void onHosts(int count) {
        namedHosts = count;
    }

    /** {@code givenNodes} wins over the file's unless it is 0. */
    void settle(int givenNodes) {
        int nodes = givenNodes > 0 ? givenNodes : amounts.getOrDefault("nodes", Math.max(namedHosts, nodesNeeded()));
        long tasks = Math.max(nodes, statedTasks(nodes));
        long tasksOnNode = divideUp(tasks, nodes);
        long gpus = gpusOnNode(nodes, tasksOnNode);
        long cpus = Math.max(
                amount("mincpus"),
                has("cpus-per-gpu") && gpus > 0
                        ? gpus * amount("cpus-per-gpu")
                        : tasksOnNode * Math.max(1, amount("cpus-per-task")));
        double memory = amount("mem") + (double) cpus * amount("mem-per-cpu") + (double) gpus * amount("mem-per-gpu");
        draft.setGpus(gpuModel, (double) gpus);
        // An amount that is too large for the field is refused by the node.
        draft.request.setNodes(nodes).setCpus((double) cpus).setMemoryMb((int) memory);
        draft.settings
                .setTasks(statedTasks(nodes) > 0 ? (int) Math.min(tasks, Integer.MAX_VALUE) : 0)
                .setGpusPerTask((int) amount("gpus-per-task"));
        if (has("mem") && amount("mem") == 0) {
            // All of a node's memory, which only a job that has the node to itself can count on.
            draft.request.setExclusive(true);
        }
    }

    private int nodesNeeded() {
        long byTasks = has("ntasks-per-node") ? divideUp(amount("ntasks"), amount("ntasks-per-node")) : 1;
        long gpus = Math.max(amount("gpus"), amount("ntasks") * amount("gpus-per-task"));
        return (int) Math.min(
                Integer.MAX_VALUE,
                Math.max(byTasks, amount("gpus-per-node") > 0 ? divideUp(gpus, amount("gpus-per-node")) : 1));
    }

    /** 0 if the file does not say. */
    private long statedTasks(int nodes) {
        if (has("ntasks")) {
            return amount("ntasks");
        }
        if (has("ntasks-per-node")) {
            return nodes * amount("ntasks-per-node");
        }
        long gpus = has("gpus") ? amount("gpus") : nodes * amount("gpus-per-node");
        return amount("gpus-per-task") > 0 ? gpus / amount("gpus-per-task") : gpus * amount("ntasks-per-gpu");
    }

    private long gpusOnNode(int nodes, long tasksOnNode) {
        Directive total = sources.get("gpus");
        if (total != null && amount("gpus") % nodes != 0) {
            throw draft.remarks.refusal(
                    total, "each of the " + nodes + " nodes gets the same number of GPUs. Use --gpus-per-node.");
        }
        return Math.max(
                Math.max(amount("gpus") / nodes, amount("gpus-per-node")), tasksOnNode * amount("gpus-per-task"));
    }

    private void readGres(Directive directive) {
        List<String> items = Values.gresItems(directive.value());
        if (items.stream().filter(Values::isGpuGres).count() > 1) {
            throw mixedModels(directive);
        }
        for (String item : items) {
            if (Values.isGpuGres(item)) {
                putGpus("gpus-per-node", directive, Values.gpusOfGres(item));
            } else if (item.matches("(?i)(mps|shard)(:.*)?")) {
                throw draft.remarks.refusal(directive, "ask for a share of a GPU with --gpus 0.25 or --gpu-memory.");
            } else if (!item.equalsIgnoreCase("none")) {
                draft.remarks.warn(
                        directive.line(),
                        Text.abbreviate(item, 40) + " in " + directive + " is ignored: Berth counts only GPUs");
            }
        }
    }

    private void putGpus(String name, Directive directive, Values.Gpus gpus) {
        amounts.put(name, gpus.count());
        sources.put(name, directive);
        gpuModel = gpus.model().isEmpty() ? gpuModel : gpus.model();
    }

    private BerthException mixedModels(Directive directive) {
        return draft.remarks.refusal(directive, "a job asks for GPUs of one model, or of any.");
    }

    private void put(Directive directive, int amount) {
        amounts.put(directive.name(), amount);
    }

    private boolean has(String name) {
        return amounts.containsKey(name);
    }

    private long amount(String name) {
        return amounts.getOrDefault(name, 0);
    }

    private static long divideUp(long amount, long parts) {
        return (amount + parts - 1) / parts;
    }
}
