package io.berth.batch.script;

/** Tasks dealt to nodes in blocks, the first nodes getting one more where they do not come out even. */
public record TaskLayout(int tasks, int nodes) {
    public int tasksOn(int node) {
        return tasks / nodes + (node < tasks % nodes ? 1 : 0);
    }

    public int firstTaskOn(int node) {
        return node * (tasks / nodes) + Math.min(node, tasks % nodes);
    }

    /** As SLURM_TASKS_PER_NODE has it: "3,2(x4)". */
    public String describe() {
        int fuller = tasks % nodes;
        return (fuller > 0 ? repeated(tasks / nodes + 1, fuller) + "," : "") + repeated(tasks / nodes, nodes - fuller);
    }

    static String repeated(int amount, int times) {
        return amount + (times > 1 ? "(x" + times + ")" : "");
    }
}
