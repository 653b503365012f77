package io.berth.batch.script;

import io.berth.api.Limits;
import io.berth.api.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** Turns the resources of {@code #PBS -l}, for each chunk, node or job, into Berth's for each node. */
final class PbsResources {
    /** What one chunk or node has, or the whole job. 0 is not stated. */
    private static final class Amounts {
        int cpus;
        int gpus;
        int memoryMb;
        int processes;
    }

    private final Draft draft;
    private final Amounts job = new Amounts();
    private Amounts chunk = new Amounts();
    private int chunks = 1;
    private int processMemoryMb;
    private boolean packed;
    private String gpuModel = "";

    PbsResources(Draft draft) {
        this.draft = draft;
    }

    void read(Directive item) {
        String value = item.value();
        switch (item.name()) {
            case "walltime" -> draft.request.setWalltimeSeconds(seconds(value));
            case "select", "nodes" -> readChunks(item);
            case "place" -> {
                List<String> words = List.of(value.toLowerCase(Locale.ROOT).split(":", -1));
                packed = words.contains("pack");
                draft.request.setExclusive(words.contains("excl") || words.contains("exclhost"));
            }
            // Berth does this anyway: the job starts where it was submitted.
            case "wd" -> {}
            case "pmem" -> processMemoryMb = Values.mebibytes(value, 'b');
            default -> readAmount(item.name(), value, job, item);
        }
    }

    /** {@code givenNodes} wins over the file's unless it is 0. */
    void settle(int givenNodes) {
        int nodes = givenNodes > 0 ? givenNodes : packed ? 1 : chunks;
        double chunksOnNode = packed ? Math.ceil((double) chunks / nodes) : 1;
        double cpus = Math.max(chunksOnNode * Math.max(1, chunk.cpus), Math.ceil((double) job.cpus / nodes));
        double processes = Math.max(job.processes, nodes * chunksOnNode * Math.max(1, chunk.processes));
        double memoryMb = Math.max(
                chunksOnNode * chunk.memoryMb,
                Math.max(Math.ceil(processes / nodes) * processMemoryMb, Math.ceil((double) job.memoryMb / nodes)));
        // An amount that is too large for its field is refused by the node.
        draft.request.setNodes(nodes).setCpus(cpus).setMemoryMb((int) memoryMb);
        draft.setGpus(gpuModel, Math.max(chunksOnNode * chunk.gpus, Math.ceil((double) job.gpus / nodes)));
        draft.settings.setTasks((int) processes);
    }

    /** Such as {@code 2:ncpus=8:mem=4gb}, or Torque's {@code a:ppn=4+b:ppn=4}. */
    private void readChunks(Directive item) {
        Set<List<String>> kinds = new HashSet<>();
        List<String> hosts = new ArrayList<>();
        chunks = 0;
        for (String group : item.value().split("\\+", -1)) {
            List<String> parts = new ArrayList<>(List.of(group.split(":", -1)));
            String head = parts.get(0).contains("=") ? "1" : parts.remove(0);
            boolean named = item.name().equals("nodes") && !head.isEmpty() && !Values.looksLikeNumber(head);
            chunks += named ? 1 : Values.number(head, 1, Limits.CPUS);
            if (named) {
                hosts.add(head);
            }
            kinds.add(parts);
        }
        if (kinds.size() > 1 || (!hosts.isEmpty() && hosts.size() != chunks)) {
            throw draft.remarks.refusal(
                    item, "every node of a job gets the same in Berth. Ask for the largest on each.");
        }
        if (!hosts.isEmpty()) {
            draft.require(Values.namedAnyOf(hosts));
        }
        chunk = new Amounts();
        for (String part : kinds.iterator().next()) {
            String[] pair = part.split("=", 2);
            readAmount(pair[0].toLowerCase(Locale.ROOT), pair.length == 1 ? "" : pair[1], chunk, item);
        }
    }

    private void readAmount(String name, String value, Amounts amounts, Directive item) {
        switch (name) {
            case "ncpus" -> amounts.cpus = Values.number(value, 0, Limits.CPUS);
            case "ppn", "procs" -> {
                amounts.cpus = Values.number(value, 1, Limits.CPUS);
                amounts.processes = amounts.cpus;
            }
            case "mpiprocs" -> amounts.processes = Values.number(value, 0, Limits.CPUS);
            case "ngpus", "gpus" -> amounts.gpus = Values.number(value, 0, Limits.GPUS);
            case "gpu_model", "gpu_type" -> gpuModel = value.equalsIgnoreCase("any") ? "" : value;
            case "mem" -> amounts.memoryMb = Values.mebibytes(value, 'b');
            case "ompthreads" ->
                draft.export(List.of("OMP_NUM_THREADS=" + Values.number(value, 1, Limits.CPUS)), false);
            case "host", "vnode" -> draft.require(Values.namedAnyOf(List.of(value)));
            default ->
                draft.remarks.warn(
                        item.line(),
                        (name.equals(item.name()) ? "" : Text.abbreviate(name, 40) + " in ") + item
                                + " is ignored: Berth does not count it, and chooses nodes by --require");
        }
    }

    /** A bare number is seconds. */
    private static int seconds(String text) {
        if (!text.matches("[0-9]{1,9}(:[0-9]{1,9}){0,3}(\\.[0-9]+)?")) {
            throw Values.expected("a time such as 0:30:00", text);
        }
        String[] parts = text.replaceFirst("\\..*", "").split(":", -1);
        long[] units = {1, 60, 3600, 86_400};
        return Values.seconds(
                IntStream.range(0, parts.length)
                        .mapToLong(at -> units[at] * Long.parseLong(parts[parts.length - 1 - at]))
                        .sum(),
                text);
    }
}
