package io.berth.verticles.worker.pilot;

import com.google.common.base.Splitter;
import com.google.common.math.LongMath;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a batch system tells the pilot that it runs, through its variables. A value that cannot be read counts as
 * untold.
 *
 * @param kind the pool's. A pilot takes no notice of the variables of another kind, which it may have inherited.
 */
record InheritedVariables(String kind, Map<String, String> variables) {
    private static final Pattern OF_THE_PILOT = Pattern.compile(
            "(SLURMD?|SBATCH|SRUN|SALLOC|PBS|PMIX?)_.*|SSH_(CLIENT|CONNECTION|TTY|AUTH_SOCK)|NCPUS|ENVIRONMENT");

    /** These say where the batch system is, and nothing about the pilot's job. */
    private static final Set<String> OF_THE_SITE = Set.of(
            "SLURM_CONF", "SLURM_CONF_SERVER", "PBS_CONF_FILE", "PBS_DEFAULT", "PBS_EXEC", "PBS_HOME", "PBS_SERVER");

    private static final List<String> MASKS =
            List.of("CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES");

    private static final Pattern TORQUE_GPU = Pattern.compile(".*-gpu([0-9]{1,3})");
    private static final Pattern INDEX = Pattern.compile("[0-9]{1,3}");
    private static final int LONGEST_GPU_FILE = 1 << 20;

    OptionalLong cpus() {
        return switch (kind) {
            case "slurm" -> number("SLURM_CPUS_ON_NODE");
            case "pbs" -> number("NCPUS");
            case "torque" -> number("PBS_NUM_PPN");
            default -> OptionalLong.empty();
        };
    }

    OptionalLong memoryMb() {
        OptionalLong perNode = slurms("SLURM_MEM_PER_NODE");
        return perNode.isPresent()
                ? perNode
                : slurms("SLURM_MEM_PER_CPU").stream()
                        .flatMap(each -> cpus().stream().map(cpus -> LongMath.saturatedMultiply(cpus, each)))
                        .findFirst();
    }

    Optional<Instant> endTime() {
        return slurms("SLURM_JOB_END_TIME").stream()
                .mapToObj(Instant::ofEpochSecond)
                .findFirst();
    }

    /** Torque's way to grant cards, which need not come with a mask. It blocks. */
    Optional<List<Integer>> listedGpus() {
        File file = new File(kind.equals("torque") ? variables.getOrDefault("PBS_GPUFILE", "") : "");
        if (!file.isFile()) {
            return Optional.empty();
        }
        try (InputStream content = new FileInputStream(file)) {
            return Optional.of(new String(content.readNBytes(LONGEST_GPU_FILE), StandardCharsets.UTF_8)
                            .lines()
                            .map(line -> TORQUE_GPU.matcher(line.strip()))
                            .filter(Matcher::matches)
                            .map(gpu -> Integer.parseInt(gpu.group(1)))
                            .distinct()
                            .toList())
                    .filter(indices -> !indices.isEmpty());
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    /** The inherited mask, if it is one of plain indices. */
    Optional<List<Integer>> maskedGpus() {
        return MASKS.stream()
                .map(name -> Splitter.on(',').splitToList(variables.getOrDefault(name, "")))
                .filter(mask -> mask.stream().allMatch(INDEX.asMatchPredicate()))
                .findFirst()
                .map(mask -> mask.stream().map(Integer::valueOf).distinct().toList());
    }

    boolean masksGpus() {
        return MASKS.stream().anyMatch(variables::containsKey);
    }

    /** A job that saw the pilot's variables would take the pilot's ranks, sizes and id for its own. */
    Map<String, String> forJobs() {
        Map<String, String> kept = new TreeMap<>(variables);
        kept.keySet().removeIf(name -> OF_THE_PILOT.matcher(name).matches() && !OF_THE_SITE.contains(name));
        // PBS sets it to all the CPUs of the pilot.
        if (kind.equals("pbs")) {
            kept.remove("OMP_NUM_THREADS");
        }
        return kept;
    }

    private OptionalLong slurms(String name) {
        return kind.equals("slurm") ? number(name) : OptionalLong.empty();
    }

    /** Slurm writes 0 for all of a node's memory. */
    private OptionalLong number(String name) {
        String text = variables.getOrDefault(name, "");
        return text.matches("[1-9][0-9]{0,9}") ? OptionalLong.of(Long.parseLong(text)) : OptionalLong.empty();
    }
}
