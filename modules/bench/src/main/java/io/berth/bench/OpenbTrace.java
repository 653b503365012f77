package io.berth.bench;

import com.google.common.base.Splitter;
import io.berth.api.Units;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The nodes and pods of Alibaba's openb trace. */
record OpenbTrace(List<NodeHardware> machines, List<Pod> pods) {
    static final String NODE_LIST = "openb_node_list_gpu_node.csv";
    static final String POD_LIST = "openb_pod_list_default.csv";

    private static final int MOST_GPUS = 1024;
    private static final int WHOLE_GPU_MILLIS = 1000;
    private static final Pattern MODELS = Pattern.compile("[\\w .|-]{0,200}");

    static OpenbTrace read(Path nodeList, Path podList) {
        List<NodeHardware> machines = CsvRow.readAll(nodeList, OpenbTrace::machine);
        if (machines.stream().allMatch(machine -> machine.gpus() == 0)) {
            throw new TraceException("no node in " + nodeList + " has a GPU, so there is nothing to pack.");
        }
        List<Pod> pods = CsvRow.readAll(podList, OpenbTrace::pod);
        if (pods.stream().allMatch(pod -> pod.gpus() == 0)) {
            throw new TraceException("no pod in " + podList + " asks for a GPU, so there is nothing to pack.");
        }
        return new OpenbTrace(machines, pods);
    }

    int gpus() {
        return machines.stream().mapToInt(NodeHardware::gpus).sum();
    }

    private static NodeHardware machine(CsvRow row) {
        return new NodeHardware(
                row.get("cpu_milli").wholeNumber(0, Integer.MAX_VALUE),
                row.get("memory_mib").wholeNumber(0, Integer.MAX_VALUE),
                row.get("gpu").wholeNumber(0, MOST_GPUS),
                row.get("model").text());
    }

    private static Pod pod(CsvRow row) {
        int cpuMillis = row.get("cpu_milli").wholeNumber(0, Integer.MAX_VALUE);
        int memoryMb = row.get("memory_mib").wholeNumber(0, Integer.MAX_VALUE);
        int gpus = row.get("num_gpu").wholeNumber(0, MOST_GPUS);
        if (gpus == 0) {
            return new Pod(cpuMillis, memoryMb, 0, 0, List.of());
        }
        int shareMillis = gpus == 1 ? row.get("gpu_milli").wholeNumber(1, WHOLE_GPU_MILLIS) : WHOLE_GPU_MILLIS;
        List<String> models = row.find("gpu_spec").map(OpenbTrace::models).orElse(List.of());
        return new Pod(cpuMillis, memoryMb, gpus, shareMillis * (Units.WHOLE_GPU / WHOLE_GPU_MILLIS), models);
    }

    /** The names go between quotes in a requirement, so they must be plain. */
    private static List<String> models(Field spec) {
        if (!MODELS.matcher(spec.text()).matches()) {
            throw spec.isNot("GPU models such as V100M16|T4");
        }
        return Splitter.on('|')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(spec.text())
                .distinct()
                .toList();
    }
}
