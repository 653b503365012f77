package io.berth.batch.script.step;

import io.berth.api.Limits;
import io.berth.batch.script.HostList;
import io.berth.batch.script.Options;
import io.berth.batch.script.Values;
import java.util.ArrayList;
import java.util.List;

/** What a call of srun asks for. An option that would change the result if it were passed over is refused. A number of 0 was not given. */
final class SrunOptions {
    private static final Options OPTIONS = new Options("""
    accel-bind= account|A= chdir|D= comment= constraint|C= cpu-bind|cpu_bind= cpu-freq= cpus-per-gpu= cpus-per-task|c= distribution|m=
    error|e= exact exclude|x= exclusive? export= gpu-bind= gpus|G= gpus-per-node= gpus-per-task= gres= gres-flags= hint= input|i= job-name|J=
    jobid= kill-on-bad-exit|K? label|l mem= mem-bind|mem_bind= mem-per-cpu= mem-per-gpu= mpi= network= nodelist|w= nodes|N= ntasks|n=
    ntasks-per-node|tasks-per-node= output|o= overcommit|O overlap oversubscribe|s partition|p= preserve-env|E pty qos|q= quiet|Q
    relative|r= threads-per-core= time|t= unbuffered|u verbose|v wait|W=""");

    final List<String> argv;
    final List<String> assignments = new ArrayList<>();
    List<String> hosts = List.of();
    List<String> excludedHosts = List.of();
    String directory = "";
    int nodes;
    int firstNode;
    int tasks;
    int tasksPerNode;
    int cpusPerTask;
    int gpus;
    int gpusPerNode;
    int gpusPerTask;
    boolean unboundGpus;
    boolean exclusive;
    boolean overcommit;
    boolean killOnBadExit;
    boolean label;
    boolean unbuffered;

    /** Throws an {@link IllegalArgumentException} with a sentence for the user. */
    SrunOptions(List<String> words) {
        Options.Parsed parsed = OPTIONS.parse(words);
        for (Options.Option option : parsed.options()) {
            try {
                read(option);
            } catch (IllegalArgumentException bad) {
                throw new IllegalArgumentException(option.written() + ": " + bad.getMessage(), bad);
            }
        }
        argv = parsed.rest();
        if (argv.isEmpty()) {
            throw new IllegalArgumentException("there is no command to run.");
        }
        if (argv.contains(":")) {
            throw new IllegalArgumentException(
                    "a step with several parts, separated by ':', cannot be honoured. Call srun for each.");
        }
        if (argv.stream().anyMatch(word -> word.contains("\ufffd"))) {
            throw new IllegalArgumentException("an argument is not UTF-8, and would not reach the tasks unchanged.");
        }
    }

    private void read(Options.Option option) {
        String value = option.value();
        switch (option.name()) {
            case "nodes" -> nodes = Values.fewestNodes(value);
            case "ntasks" -> tasks = count(value);
            case "ntasks-per-node" -> tasksPerNode = count(value);
            case "cpus-per-task" -> cpusPerTask = count(value);
            case "nodelist" -> hosts = HostList.expand(value);
            case "exclude" -> excludedHosts = HostList.expand(value);
            case "relative" -> firstNode = Values.number(value, 0, Limits.GANG_NODES);
            case "gpus" -> gpus = Values.gpus(value).count();
            case "gpus-per-node" -> gpusPerNode = Values.gpus(value).count();
            case "gpus-per-task" -> gpusPerTask = Values.gpus(value).count();
            case "gres" ->
                Values.gresItems(value).stream()
                        .filter(Values::isGpuGres)
                        .forEach(item -> gpusPerNode = Values.gpusOfGres(item).count());
            case "gpu-bind" -> {
                refuseUnless(value.matches("(verbose,)?(none|closest)"), "use --gpus-per-task.");
                unboundGpus = value.endsWith("none");
            }
            case "chdir" -> directory = value;
            case "export" -> {
                List<String> items = List.of(value.split(",", -1));
                refuseUnless(
                        items.stream().anyMatch("ALL"::equalsIgnoreCase),
                        "tasks get all the script's variables. Use env -i to drop some.");
                items.stream().filter(item -> item.indexOf('=') > 0).forEach(assignments::add);
            }
            case "exclusive", "exact" -> exclusive = Values.exclusive(value);
            case "overcommit" -> overcommit = true;
            case "kill-on-bad-exit" -> killOnBadExit = value.isEmpty() || Values.yesOrNo(value);
            case "label" -> label = true;
            case "unbuffered" -> unbuffered = true;
            case "mpi" ->
                refuseUnless(
                        value.equals("none"), "Berth has no PMI, so the tasks would not find each other. Use mpirun.");
            case "distribution" ->
                refuseUnless(value.matches("(block|\\*)([:,].*)?"), "tasks are always dealt to nodes in blocks.");
            case "output", "error", "input" ->
                throw refusal("redirect srun, or the command that it runs, in the shell.");
            case "time" -> throw refusal("a step has no time limit of its own. Put `timeout` before the command.");
            // The other known ones tune or annotate a step, and leave its result alone.
            default ->
                refuseUnless(
                        !option.name().startsWith("-"), "Berth's srun does not have it." + OPTIONS.suggestion(option));
        }
    }

    private static int count(String value) {
        return Values.number(value, 1, Limits.SCRIPT_TASKS);
    }

    private static void refuseUnless(boolean honoured, String why) {
        if (!honoured) {
            throw refusal(why);
        }
    }

    private static IllegalArgumentException refusal(String why) {
        return new IllegalArgumentException("it cannot be honoured: " + why);
    }
}
