package io.berth.batch.script.step;

import io.berth.api.Limits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What to start. It holds only what the script has changed, and is laid over the surroundings of the node that runs it,
 * so each node keeps its own GPUs, and its own directory and variables if it lacks the submitter's.
 *
 * @param directory relative to the node's, unless it is absolute
 * @param changes NAME=VALUE to set a variable, and NAME to remove one
 * @param gpus how many of the node's GPUs it sees, from {@code firstGpu} on; 0 is all
 */
record TaskOrder(List<String> argv, String directory, List<String> changes, int firstGpu, int gpus) {
    /** Lists of the job's GPUs on this node. */
    private static final List<String> GPU_LISTS =
            List.of("CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ONEAPI_DEVICE_SELECTOR", "BERTH_GPU_IDS");

    /** A variable that the script has extended, as it may PATH, is sent whole. */
    static List<String> changesBetween(Surroundings start, Surroundings now) {
        Stream<String> removed = start.variables().keySet().stream()
                .filter(name -> !now.variables().containsKey(name));
        Stream<String> set = now.variables().entrySet().stream()
                .filter(variable ->
                        !variable.getValue().equals(start.variables().get(variable.getKey())))
                .map(variable -> variable.getKey() + "=" + variable.getValue());
        return Stream.concat(removed, set)
                .filter(change -> !GPU_LISTS.contains(change.split("=", 2)[0]))
                .toList();
    }

    static TaskOrder of(List<String> words) throws IOException {
        int firstChange = 4 + Words.number(words, 3, 1, words.size() - 4);
        return new TaskOrder(
                words.subList(4, firstChange),
                words.get(0),
                words.subList(firstChange, words.size()),
                Words.number(words, 1, 0, Limits.GPUS),
                Words.number(words, 2, 0, Limits.GPUS));
    }

    List<String> words() {
        return Stream.of(
                        List.of(
                                directory,
                                Integer.toString(firstGpu),
                                Integer.toString(gpus),
                                Integer.toString(argv.size())),
                        argv,
                        changes)
                .flatMap(List::stream)
                .toList();
    }

    Surroundings over(Surroundings node) {
        Map<String, String> variables = new LinkedHashMap<>(node.variables());
        for (String change : changes) {
            String[] pair = change.split("=", 2);
            if (pair.length == 1) {
                variables.remove(change);
            } else {
                variables.put(pair[0], pair[1]);
            }
        }
        if (gpus > 0) {
            GPU_LISTS.forEach(name -> variables.computeIfPresent(name, (same, list) -> share(list)));
        }
        String path = Path.of(node.directory()).resolve(directory).toString();
        variables.put("PWD", path);
        return new Surroundings(path, variables);
    }

    /** A value that hides another vendor's cards is no such list, and stays. */
    private String share(String list) {
        String prefix = list.startsWith("level_zero:") ? "level_zero:" : "";
        List<String> all = List.of(list.substring(prefix.length()).split(",", -1));
        return all.size() < firstGpu + gpus ? list : prefix + String.join(",", all.subList(firstGpu, firstGpu + gpus));
    }
}
